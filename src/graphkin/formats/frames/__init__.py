"""Users' data frames on their way in, and tables made of the inputs' own cells on their way out."""
