"""What a user does on the review page, and sees."""

from contextlib import contextmanager


def press(tab, *keys):
    """Each key once the page has dealt with the one before."""
    tab.wait_for_selector("body[aria-busy=false]")
    for key in keys:
        tab.keyboard.press(key)
        tab.wait_for_selector("body[aria-busy=false]")
    return tab


def click(tab, name):
    tab.get_by_role("button", name=name).first.click()
    return press(tab)


@contextmanager
def delaying(tab, name):
    """Hold back the page's next request of this name until the block ends."""
    held = []
    tab.route(f"**/api/{name}?*", lambda route: held.append(route), times=1)
    yield
    while not held:
        tab.wait_for_timeout(20)
    held[0].continue_()
    press(tab)


def write(tab, key, text):
    press(tab, key).keyboard.insert_text(text)
    return press(tab, "Enter")


def find(tab, text):
    write(tab, "s", text).wait_for_selector("#search", state="hidden")
    return press(tab)


def shown(tab):
    return [name.lower() for name in tab.locator(".entity h2").all_inner_texts()]


def listed(tab):
    return [name.lower() for name in tab.locator("#queue .pair > :first-child").all_inner_texts()]


def choose(tab, name):
    tab.select_option("#show", name)
    return press(tab)
