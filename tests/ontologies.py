"""One small ontology, written in each format that lucidvec reads."""

import json

from lucidvec.terminology.ontology import Ontology, Term

EXPECTED = Ontology(
    "t/releases/2020-01-01",
    [
        Term("T:1", "All", "", [], [], []),
        Term("T:2", "Cyst", 'A "closed" sac.', ["Kyste é", "Lump"], ["Lump"], ["T:1"], {"Lump": "BROAD"}, ["T:20"]),
    ],
    {"T:3": ["T:4"], "T:4": ["T:2"]},
)
OBO = r"""format-version: 1.2
data-version: t/releases/2020-01-01
synonymtypedef: layperson "lay"
synonymtypedef: obsolete_synonym "withdrawn"
ontology: t

[Term]
id: T:1
name: All

[Term]
id: T:2
name: Cyst
alt_id: T:20
def: "A \"closed\" sac." [A:b]
synonym: "Kyste é" EXACT []
synonym: "Lump" BROAD layperson []
synonym: "Wen" EXACT obsolete_synonym []
is_a: T:1 ! All

[Term]
id: T:3
is_obsolete: true
replaced_by: T:4

[Term]
id: T:4
is_obsolete: true
replaced_by: T:2
"""
PURL, IN_OWL = "http://purl.obolibrary.org/obo/", "http://www.geneontology.org/formats/oboInOwl#"
NODES = [
    {"id": f"{PURL}T_1", "lbl": "All", "type": "CLASS"},
    {
        "id": f"{PURL}T_2",
        "lbl": "Cyst",
        "meta": {
            "definition": {"val": 'A "closed" sac.'},
            "synonyms": [
                {"pred": "hasExactSynonym", "val": "Kyste é"},
                {"pred": "hasBroadSynonym", "val": "Lump", "synonymType": f"{PURL}t#layperson"},
            ],
            "basicPropertyValues": [{"pred": f"{IN_OWL}hasAlternativeId", "val": "T:20"}],
        },
    },
    *(
        {"id": old, "meta": {"deprecated": True, "basicPropertyValues": [{"pred": f"{PURL}IAO_0100001", "val": new}]}}
        for old, new in ((f"{PURL}T_3", "T:4"), (f"{PURL}T_4", f"{PURL}T_2"))
    ),
    {"id": f"{PURL}BFO_0000050", "lbl": "part of", "type": "PROPERTY"},
    {"id": f"{PURL}t#layperson", "lbl": "a synonym type, though it does not say so"},
    {"id": f"{PURL}UBERON_1", "type": "CLASS"},
]
EDGES = [
    {"sub": f"{PURL}T_2", "pred": "is_a", "obj": f"{PURL}T_1"},
    {"sub": f"{PURL}T_1", "pred": "is_a", "obj": "http://www.w3.org/2002/07/owl#Thing"},
    {"sub": f"{PURL}T_1", "pred": f"{PURL}BFO_0000050", "obj": f"{PURL}T_2"},
]
GRAPH = {"meta": {"version": f"{PURL}t/releases/2020-01-01/t.json"}, "nodes": NODES, "edges": EDGES}
JSON = json.dumps({"graphs": [GRAPH]}, indent=1, ensure_ascii=False)
OWL = f"""<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [<!ENTITY obo "{PURL}"> <!ENTITY owl "http://www.w3.org/2002/07/owl#">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#"
  xmlns:owl="&owl;" xmlns:obo="{PURL}" xmlns:o="{IN_OWL}" xml:base="{PURL}t.owl">
<owl:Ontology rdf:about=""><owl:versionIRI rdf:resource="&obo;t/releases/2020-01-01/t.owl"/>
  <owl:imports rdf:resource="absent.owl"/></owl:Ontology>
<owl:ObjectProperty rdf:about="&obo;BFO_0000050"><rdfs:label>part of</rdfs:label></owl:ObjectProperty>
<owl:Class rdf:about="&obo;T_2">
  <rdfs:label xml:lang="de">Zyste</rdfs:label><rdfs:label xml:lang="en">Cyst</rdfs:label>
  <obo:IAO_0000115>A "closed" sac.</obo:IAO_0000115>
  <o:hasBroadSynonym>Lump</o:hasBroadSynonym><o:hasAlternativeId>T:20</o:hasAlternativeId>
  <o:creation_date>last spring</o:creation_date>
  <rdfs:subClassOf><owl:Class rdf:about="T_1"><rdfs:label>All</rdfs:label>
    <rdfs:subClassOf rdf:resource="&owl;Thing"/><rdfs:subClassOf rdf:resource="T_1"/></owl:Class></rdfs:subClassOf>
  <rdfs:subClassOf><owl:Restriction><owl:someValuesFrom rdf:resource="&obo;T_2"/></owl:Restriction></rdfs:subClassOf>
</owl:Class>
<owl:Axiom><owl:annotatedSource rdf:resource="&obo;T_2"/><owl:annotatedTarget>Lump</owl:annotatedTarget>
  <owl:annotatedProperty rdf:resource="{IN_OWL}hasBroadSynonym"/>
  <o:hasSynonymType rdf:resource="&obo;t#layperson"/></owl:Axiom>
<rdf:Description rdf:about="&obo;T_2"><o:hasExactSynonym>Kyste é</o:hasExactSynonym></rdf:Description>
<rdf:Description rdf:about="&obo;T_3"><rdf:type rdf:resource="&owl;Class"/>
  <owl:deprecated>true</owl:deprecated><obo:IAO_0100001>T:4</obo:IAO_0100001></rdf:Description>
<owl:Class rdf:about="&obo;T_4">
  <owl:deprecated>true</owl:deprecated><obo:IAO_0100001 rdf:resource="&obo;T_2"/></owl:Class>
<owl:Class rdf:about="&obo;UBERON_1"/>
</rdf:RDF>
"""
# Morals and Ethics each lie below the other, in different trees.
MESH_TABLE = "D000001\tEthics\tEthic|Natural Law\tK01|F01.1.1\nD000002\tMorals\t\tF01.1|K01.2\nD000003\tMind\t\tF01\n"
MESH_ASCII = """*NEWRECORD
RECTYPE = D
MH = Ethics
PRINT ENTRY = Ethic|T078|NON|EQV|NLM (1999)|990101|abcdef
ENTRY = Natural Law|T078|NON|NRW|NLM (1999)|990101|abcdef
MN = K01
MN = F01.1.1
MS = Right = good.
UI = D000001

*NEWRECORD
MH = Morals
MN = F01.1
MN = K01.2
UI = D000002

*NEWRECORD
MH = Mind
MN = F01
UI = D000003
"""
CONCEPTS = """<ConceptList><Concept PreferredConceptYN="Y"><ConceptUI>M1</ConceptUI><ScopeNote>Right = good.
</ScopeNote><ConceptRelationList><ConceptRelation RelationName="NRW"><Concept1UI>M1</Concept1UI>
<Concept2UI>M2</Concept2UI></ConceptRelation></ConceptRelationList>
<TermList><Term><String>Ethics</String></Term><Term><String>Ethic</String></Term></TermList></Concept>
<Concept PreferredConceptYN="N"><ConceptUI>M2</ConceptUI><TermList><Term><String>Natural Law</String></Term></TermList>
</Concept></ConceptList>"""
MESH_XML = (
    '<?xml version="1.0"?>\n<!DOCTYPE DescriptorRecordSet SYSTEM "absent.dtd">\n<DescriptorRecordSet>\n'
    + "".join(
        f"<DescriptorRecord><DescriptorUI>{ui}</DescriptorUI><DescriptorName><String>{name}</String></DescriptorName>"
        f"<TreeNumberList>{''.join(f'<TreeNumber>{number}</TreeNumber>' for number in trees.split('|'))}"
        f"</TreeNumberList>{CONCEPTS if terms else ''}</DescriptorRecord>\n"
        for ui, name, terms, trees in (line.split("\t") for line in MESH_TABLE.splitlines())
    )
    + "</DescriptorRecordSet>\n"
)
TABLE = "id,name,synonyms,parents,definition\nT:1,All,,,\nT:2,Cyst,Kyste é|Lump; wen,T:1,A sac.\n"
