mapping_set_id: https://example.org/mappings/orchestra-instruments
mapping_set_title: Orchestra to instruments
license: https://creativecommons.org/publicdomain/zero/1.0/
