"""The strategies of Santos and Mello (2022) for networks of ontologies."""
