"""A few of HPO's terms, with synonyms and parents simplified for the tests of `annotate`."""

# A number, the name and synonyms, and the parent's number if that is not Phenotypic abnormality.
_TERMS = """
5;Mode of inheritance;1
6;Autosomal dominant inheritance;5
118;Phenotypic abnormality;1
1250;Seizure
32807;Neonatal seizure;1250
10819;Atonic seizure|Hypotonic seizure;1250
7370;Aplasia/Hypoplasia of the corpus callosum|Absence or hypoplasia of the corpus callosum
1274;Agenesis of corpus callosum|Absence of corpus callosum;7370
2121;Generalized non-motor (absence) seizure|Absence seizure;1250
1252;Hypotonia
1319;Neonatal hypotonia;1252
2421;Poor head control
1251;Ataxia
729;Autistic behavior|ASD
1631;Atrial septal defect|ASD
4381;Supravalvular aortic stenosis
1679;Abnormal aortic morphology
252;Microcephaly|Small head
218;High palate
202;Orofacial cleft|Cleft lip and palate
410030;Cleft lip;202
175;Cleft palate;202
369;Low-set ears
364;Hearing abnormality
518;Cataract
2650;Scoliosis
4322;Short stature
1167;Abnormal finger morphology
1780;Abnormal toe morphology
1172;Abnormal thumb morphology
9381;Short finger;1167
1831;Short toe;1780
9778;Short thumb;1172
11304;Broad thumb;1172
9777;Absent thumb|No thumb;1172
9447;Aplasia/Hypoplasia of the phalanges of the 3rd finger|Absent middle finger phalanges
10579;Cone-shaped epiphysis
107;Renal cyst
5245;Intestinal hypoplasia
1537;Umbilical hernia
23;Inguinal hernia
957;Cafe-au-lait spot
2094;Dyspnea|Shortness of breath
1945;Fever
2153;Hyperkalemia|Elevated serum potassium levels
2900;Hypokalemia|Low blood potassium levels
30430;Neuroma
9588;Vestibular schwannoma|Acoustic neuroma
"""


def _stanza(number, labels, parent=118):
    name, *synonyms = labels.split("|")
    lines = ["[Term]", f"id: HP:{int(number):07}", f"name: {name}", f"is_a: HP:{int(parent):07}"]
    lines += [f'synonym: "{synonym}" EXACT []' for synonym in synonyms]
    return "\n".join(lines + ["alt_id: HP:0002279"] * (name == "Seizure")) + "\n\n"


_HEAD = "format-version: 1.2\ndata-version: hp/releases/2025-01-16\n\n[Term]\nid: HP:0000001\nname: All\n\n"
OBO = _HEAD + "".join(_stanza(*line.split(";")) for line in _TERMS.strip().splitlines())
