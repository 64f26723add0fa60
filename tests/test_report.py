"""The report, its tables and figures, and the comparison of runs."""

import tiny
from lucidvec.report.examples import Examples

TOPIC_OF = {word: topic for topic, words in tiny.TOPICS.items() for word in words}


def test_a_word_that_a_model_lacks_gives_way_to_its_nearest_and_an_unknown_one_to_another_topic(topical):
    examples = Examples([topical.head(130), topical], topical)
    words = examples.words(["Asthma", "drug13x", "nras", "zzz"])
    assert words[0] == "Asthma" and TOPIC_OF[words[1]] == "drug"
    assert len({TOPIC_OF[word.lower()] for word in words}) == 4 and all(word in topical.head(130) for word in words)
    assert f"“{words[1]}” for “drug13x”" in examples.note()


def test_a_group_is_filled_from_its_own_topic(topical):
    groups = Examples([topical], topical).groups([["renal cyst", "renal zzz"], ["x", "y", "z"]])
    assert groups[0][0] == "renal cyst" and TOPIC_OF[groups[0][1]] == "kidney"
    assert len(set(groups[1])) == 3 and len({TOPIC_OF[word] for word in groups[1]} - {"kidney"}) == 1
