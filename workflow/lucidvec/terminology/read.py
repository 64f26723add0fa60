from lucidvec.terminology.ontology import import_ontology, read_ontology

__all__ = ["import_ontology", "read_ontology"]
