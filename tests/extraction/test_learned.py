from random import Random

import numpy as np
import pytest
import spacy

from extraction.claims.learned.names import find_names, find_titles
from extraction.claims.learned.network import Example, Network, softmax
from extraction.claims.learned.relations import relations_in
from extraction.models.download import spacy_model
from training import corpus
from training.fitting import Lesson, fit


@pytest.fixture(scope="module")
def nlp():
    return spacy.load(spacy_model())


def relations(nlp, text):
    found = (r for sentence in nlp(text).sents for r in relations_in(sentence))
    return {(r.subject.text, r.predicate, r.object.text, r.ended) for r in found}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Maren Tolliver (born 1971) is a Danish banker and the chief executive of Kvist Rail.",
            {
                ("Maren Tolliver", "leads", "Kvist Rail", False),
                ("Maren Tolliver", "works_at", "Kvist Rail", False),
            },
        ),
        (
            "Before joining Pellam Group, Owen Baird was a senior engineer at Dray Motors.",
            {
                ("Owen Baird", "works_at", "Pellam Group", False),
                ("Owen Baird", "works_at", "Dray Motors", True),
            },
        ),
        (
            "Headquartered in Reno, Nevada, Tarn Optics has offices in Oslo and Madrid.",
            {("Tarn Optics", "based_in", "Reno, Nevada", False)},
        ),
        (
            "Harrow Holdings is the parent company of Tarn Optics and Dray Motors.",
            {
                ("Tarn Optics", "part_of", "Harrow Holdings", False),
                ("Dray Motors", "part_of", "Harrow Holdings", False),
            },
        ),
        (
            "Owen Baird, a director of Pellam Group, may resign.",
            {("Owen Baird", "works_at", "Pellam Group", False)},
        ),
    ],
)
def test_reads_relations_in_prose(nlp, text, expected):
    assert relations(nlp, text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Is Owen Baird the CEO of Pellam Group?",
        "Owen Baird is not the CEO of Pellam Group.",
        "Owen Baird has never worked for Pellam Group.",
        "Owen Baird might join Pellam Group.",
        "Owen Baird will become CEO of Pellam Group.",
        "I think Owen Baird works at Pellam Group.",
        "If Tarn Optics is based in Oslo, the tax is lower.",
        "Tarn Optics is reportedly a subsidiary of Harrow Holdings.",
        "Owen Baird graduated from Durham University.",
        "Owen Baird owns the Pellam Group account.",
        "Owen Baird is the account manager for Pellam Group.",
        "Tarn Optics is a customer of Harrow Holdings.",
        "",
        "?",
    ],
)
def test_claims_nothing_that_is_not_stated(nlp, text):
    assert relations(nlp, text) == set()


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Kvist Rail CEO Maren Tolliver spoke.", ["Kvist Rail", "Maren Tolliver"]),
        (
            "Dr. Owen J. Baird left Tarn Optics, Inc. in May.",
            ["Owen J. Baird", "Tarn Optics, Inc."],
        ),
        ("The Bank of Tarn hired Ana de Wit.", ["Bank of Tarn", "Ana de Wit"]),
        ("Dray Motors sells in Oslo, Madrid and Rome.", ["Dray Motors", "Oslo", "Madrid", "Rome"]),
    ],
)
def test_name_boundaries(nlp, text, names):
    sentence = nlp(text)[:]
    assert [name.text for name in find_names(sentence, find_titles(sentence))] == names


def test_initials_in_brackets_are_an_alias(nlp):
    doc = nlp("Northern Grain Exchange (NGE) is a company based in Oslo.")
    assert [r.subject.alias for r in relations_in(doc[:])] == ["NGE"]


def test_every_training_sentence_fills_in_and_keeps_its_names():
    for template in corpus.templates():
        sentence = corpus.write(template, Random(1))
        assert "{" not in sentence.text
        assert {name for pair in template.facts for name in pair} <= sentence.names.keys()


def test_fitting_is_repeatable_and_survives_saving(tmp_path):
    examples = [Example([word], np.zeros(2, np.float32)) for word in ("yes", "no")]
    lessons = [Lesson(examples[n % 2], [1 - n % 2, n % 2], str(n)) for n in range(640)]
    first, second = (fit(lessons, softmax, width=8, epochs=5, seed=3) for _ in range(2))
    assert np.array_equal(first.embedding, second.embedding)
    first.save(tmp_path / "weights.npz")
    assert Network.load(tmp_path / "weights.npz").logits(examples).argmax(1).tolist() == [0, 1]
