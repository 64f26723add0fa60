"""The works that the methods paragraph may cite, as text and as BibTeX."""

from typing import NamedTuple

from lucidvec.report.latex_text import as_latex

OTHERS = "others"  # BibTeX's word for "et al."


class Work(NamedTuple):
    """`authors` are given as BibTeX has them: `Family, Given and Family, Given`."""

    authors: str
    year: int
    title: str
    venue: str

    @property
    def short(self) -> str:
        """As it is cited in a sentence.

        >>> WORKS["pilehvar2016"].short, WORKS["samadi2020"].short
        ('Pilehvar and Collier 2016', 'Samadi et al. 2020')
        """
        families = [author.partition(",")[0] for author in self.authors.split(" and ")]
        names = " and ".join(families) if len(families) < 3 and OTHERS not in families else f"{families[0]} et al."
        return f"{names} {self.year}"

    @property
    def full(self) -> str:
        """As it stands in a list of references."""
        people = (" ".join(reversed(author.split(", "))) for author in self.authors.split(" and "))
        return f"{', '.join(people).replace(f', {OTHERS}', ' et al')}. {self.year}. {self.title}. {self.venue}."

    def bibtex(self, key: str) -> str:
        """Its entry in a `.bib` file."""
        fields = {"author": self.authors, "year": str(self.year), "title": self.title, "howpublished": self.venue}
        escaped = {name: as_latex(text) for name, text in fields.items()}
        escaped["title"] = f"{{{escaped['title']}}}"  # or a style would put names in lower case
        lines = (f"  {name} = {{{text}}},\n" for name, text in escaped.items())
        return f"@misc{{{key},\n{''.join(lines)}}}\n"


WORKS = {
    "samadi2020": Work(
        "Samadi, Mohammad Amin and Akhondzadeh, Mohammad Sadegh and Zahabi, Sayed Jalal and Manshaei, Mohammad Hossein "
        "and Maleki, Zeinab and Adibi, Payman",
        2020,
        "Evaluating Sparse Interpretable Word Embeddings for Biomedical Domain",
        "arXiv:2005.05114",
    ),
    "pilehvar2016": Work(
        "Pilehvar, Mohammad Taher and Collier, Nigel",
        2016,
        "Improved Semantic Representation for Domain-Specific Entities",
        "Proceedings of the 15th Workshop on Biomedical Natural Language Processing, 12–16",
    ),
    "mikolov2013": Work(
        "Mikolov, Tomas and Sutskever, Ilya and Chen, Kai and Corrado, Greg S. and Dean, Jeff",
        2013,
        "Distributed representations of words and phrases and their compositionality",
        "Advances in Neural Information Processing Systems, 3111–3119",
    ),
    "pennington2014": Work(
        "Pennington, Jeffrey and Socher, Richard and Manning, Christopher",
        2014,
        "GloVe: Global vectors for word representation",
        "Proceedings of EMNLP, 1532–1543",
    ),
    "faruqui2015retrofitting": Work(
        "Faruqui, Manaal and Dodge, Jesse and Jauhar, Sujay Kumar and Dyer, Chris and Hovy, Eduard and Smith, Noah A.",
        2015,
        "Retrofitting word vectors to semantic lexicons",
        "Proceedings of NAACL-HLT, 1606–1615",
    ),
    "faruqui2015sparse": Work(
        "Faruqui, Manaal and Tsvetkov, Yulia and Yogatama, Dani and Dyer, Chris and Smith, Noah A.",
        2015,
        "Sparse overcomplete word vector representations",
        "Proceedings of ACL-IJCNLP, 1491–1500",
    ),
    "subramanian2018": Work(
        "Subramanian, Anant and Pruthi, Danish and Jhamtani, Harsh and Berg-Kirkpatrick, Taylor and Hovy, Eduard",
        2018,
        "SPINE: Sparse interpretable neural embeddings",
        "Thirty-Second AAAI Conference on Artificial Intelligence",
    ),
    "murphy2012": Work(
        "Murphy, Brian and Talukdar, Partha and Mitchell, Tom",
        2012,
        "Learning effective and interpretable semantic models using non-negative sparse embedding",
        "Proceedings of COLING, 1933–1950",
    ),
    "bussmann2024": Work(
        "Bussmann, Bart and Leask, Patrick and Nanda, Neel", 2024, "BatchTopK Sparse Autoencoders", "arXiv:2412.06410"
    ),
    "senel2018": Work(
        "Şenel, Lütfi Kerem and Utlu, Ihsan and Yücesoy, Veysel and Koc, Aykut and Cukur, Tolga",
        2018,
        "Semantic structure and interpretability of word embeddings",
        "IEEE/ACM Transactions on Audio, Speech, and Language Processing 26(10), 1769–1779",
    ),
    "hill2015": Work(
        "Hill, Felix and Reichart, Roi and Korhonen, Anna",
        2015,
        "SimLex-999: Evaluating semantic models with (genuine) similarity estimation",
        "Computational Linguistics 41(4), 665–695",
    ),
    "finkelstein2002": Work(
        "Finkelstein, Lev and others",
        2002,
        "Placing search in context: The concept revisited",
        "ACM Transactions on Information Systems 20(1), 116–131",
    ),
    "chiu2018": Work(
        "Chiu, Billy and Pyysalo, Sampo and Vulić, Ivan and Korhonen, Anna",
        2018,
        "Bio-SimVerb and Bio-SimLex: wide-coverage evaluation sets of word similarity in biomedicine",
        "BMC Bioinformatics 19(1), 33",
    ),
    "pakhomov2010": Work(
        "Pakhomov, Serguei and McInnes, Bridget and Adam, Terrence and Liu, Ying and Pedersen, Ted "
        "and Melton, Genevieve B.",
        2010,
        "Semantic similarity and relatedness between clinical terms: an experimental study",
        "AMIA Annual Symposium Proceedings, 572",
    ),
    "kohler2014": Work(
        "Köhler, Sebastian and others",
        2014,
        "The Human Phenotype Ontology project: linking molecular biology and disease through phenotype data",
        "Nucleic Acids Research 42, D966–D974",
    ),
    "molder2021": Work(
        "Mölder, Felix and others", 2021, "Sustainable data analysis with Snakemake", "F1000Research 10, 33"
    ),
}
# By the name of a source in resources/sources.yaml.
WORK_OF_SOURCE = {"simlex": "hill2015", "wordsim": "finkelstein2002", "paper-categories": "samadi2020"}
WORK_OF_SOURCE |= dict.fromkeys(("bio-simlex", "bio-simverb"), "chiu2018")
WORK_OF_SOURCE |= dict.fromkeys(("umnsrs-sim", "umnsrs-rel"), "pakhomov2010")
WORK_OF_SOURCE |= dict.fromkeys(("hpo", "hpo-2017", "hpo-2025"), "kohler2014")
WORK_OF_SOURCE |= {"google-news": "mikolov2013", "glove-6b": "pennington2014"}
