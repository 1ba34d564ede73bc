"""Published methods. Each is a module with `run(task: Task) -> Run`, imported when it is asked for."""
