# The log-odds of each feature of evidence.py and gaps.py. benchmarks/fit_annotator.py writes this file.
closeness: 0.09
compound: 0.63
contrast: -1.9
derived: -0.27
from heading: -0.89
'gap: link': -0.02
'gap: mark': 0.36
'gap: no phrase': 1.54
'gap: other quality': -0.16
'gap: quality and site': -0.56
'gap: with': -1.25
'gap: words': -2.49
glossed: -0.7
'label: glossed': -1.15
'label: inexact': -1.05
'label: inherited': -0.78
learned: -1.32
'list: bare': -0.36
'list: commas only': -1.49
'list: item goes on': -1.76
'list: like ends': 0.34
'list: long item': -1.43
'list: other finding': -0.66
'list: parallel': 1.11
'list: shared end': -0.94
'list: shared start': -0.88
'list: words': 0.03
literal: 3.03
'literal: one word': -0.58
'literal: word after': -0.48
'literal: word before': -1.39
loose: 1.85
'loose: common in text': -0.91
'loose: common in the ontology': -0.73
'loose: general term': -0.97
'loose: word before': -0.43
misspelt: 0.27
no word the same: -0.63
one word: -3.37
'one word: common': -1.59
'one word: glossed': -1.45
'one word: long': 3.16
only sites: -1.53
other place: -2.68
plain: 0.61
reordered, word after: -0.11
support: 0.97
synonym: -0.45
topic: 1.6
unsaid: -2.78
'unsaid: closeness': 1.12
vague: -0.62
word after: -0.58
words: 1.27
