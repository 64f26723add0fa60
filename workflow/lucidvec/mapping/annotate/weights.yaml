# The log-odds of each feature of evidence.py and gaps.py. benchmarks/fit_annotator.py writes this file.
closeness: 1.14
common in text: -1.08
common in the ontology: -0.49
compound: -0.47
contrast: -1.55
derived: -0.23
from heading: -0.77
'gap: barrier': -0.87
'gap: link': 0.26
'gap: no phrase': 1.57
'gap: other quality': -0.67
'gap: quality and site': -1.07
'gap: with': -0.54
'gap: words': -1.96
general term: -0.46
glossed: -0.53
heading is needless: 0.15
inexact: 0.54
'label: glossed': -0.89
'label: inexact': -0.73
'label: inherited': -0.76
learned: -1.37
'list: bare': -0.38
'list: commas only': -1.2
'list: item goes on': -1.13
'list: like ends': 0.17
'list: long item': -0.87
'list: shared end': -0.27
'list: shared start': -0.18
'list: unlike items': 0.22
'list: words': -0.52
literal: 2.75
'literal: one word': -0.56
'literal: word after': -0.66
'literal: word before': -1.32
misspelt: -0.08
no word the same: -0.69
normal: -1.52
one word: 0.78
'one word: letters': -0.74
only sites: -4.78
quality of the next word: -0.67
reordered in place: -0.29
sentence length: -0.46
support: 1.31
synonym: -0.5
topic: 1.44
unsaid: -2.24
'unsaid: closeness': 1.22
vague: -0.21
word after: -0.81
word before: -0.66
words: 1.92
