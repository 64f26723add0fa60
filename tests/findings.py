"""A small ontology of findings, under HPO's names, with the look-alikes that mislead a mapper."""

# A name, then its synonyms.
FINDINGS = """
Seizure|Seizures|Epilepsy; Absence seizure; Febrile seizure; Atonic seizure|Hypotonic seizure; Hypotonia; Hypertonia;
Microcephaly; Macrocephaly; Ataxia; Tremor; Headache; Cough; Fever; Skin rash|Rash; Scoliosis; Hydrocephalus; Cataract;
Normal pressure hydrocephalus; Migraine; Migraine without aura; Nausea and vomiting; Nausea; Vomiting; Jaundice; Myopia;
Hearing abnormality|Abnormal hearing; Hearing impairment|Hearing loss|Deafness; Abnormality of vision; Gait disturbance|
Abnormal gait; Abnormal renal physiology|Abnormal renal function; Abnormality of the kidney; Renal cyst; Hepatic cysts;
Poor head control; Anhidrosis; Hyperhidrosis|Excessive sweating; Delayed passage of meconium; Reduced social smiling;
Alacrima; Absent speech; Inability to walk; Difficulty climbing stairs; Patellar aplasia|Absent kneecap; Absent thumb;
Short thumb; Cryptorchidism|Undescended testes; Dyspnea; Low self-esteem; Hyperkalemia|Elevated serum potassium levels;
Hypokalemia; Increased urinary potassium; Hypernatremia; Hyponatremia; Elevated circulating zinc concentration;
Iron deficiency anemia; Hypertension; Hypotension|Low blood pressure; Chronic villitis|Villitis of unknown etiology;
Pituitary null cell adenoma; Negativism; Oppositional defiant disorder|ODD; Abnormal cardiac MRI; Thought echo; Purpura;
Obesity; Diabetes mellitus; Productive cough; Nonproductive cough
"""


def obo():
    """The findings as OBO. Seizure has its id in HPO, and an old one."""
    stanzas = ["format-version: 1.2\ndata-version: hp/releases/2025-01-16", "[Term]\nid: HP:0000001\nname: All"]
    stanzas.append("[Term]\nid: HP:0000118\nname: Phenotypic abnormality\nis_a: HP:0000001")
    for number, finding in enumerate(FINDINGS.split(";"), 1250):
        name, *synonyms = (label.strip() for label in finding.split("|"))
        lines = [f"[Term]\nid: HP:{number:07}\nname: {name}\nis_a: HP:0000118"]
        lines += [f'synonym: "{synonym}" EXACT []' for synonym in synonyms]
        lines += {"Seizure": ["alt_id: HP:0002279"], "Tremor": ['synonym: "Shaking" BROAD []']}.get(name, [])
        stanzas.append("\n".join(lines))
    return "\n\n".join(stanzas) + "\n"
