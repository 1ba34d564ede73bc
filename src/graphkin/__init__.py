"""Match ontologies, thesauri, knowledge graphs and tables."""
