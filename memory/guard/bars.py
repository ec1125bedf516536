"""The scores at which the guard acts on what the judge says. docs/judge.md says how they were set.

Passing a statement takes a higher score than stopping it, since a wrong pass costs more.
"""

SAYS = 0.85
"""The judge alone passes a statement."""
DOCUMENT_SAYS = 0.92
"""The same in a document, which has many more sentences that only seem to say it."""
CERTAIN = 0.96
"""It passes although another passage of the same document goes against it."""
REWORDED = 0.98
"""An edited sentence still says it, although the edit took out some of its words."""
CARRIED = 0.75
"""An edited sentence still says what its last edition firmly did."""
AGREED = 0.7
"""The rules matched it too."""
MAY_SAY = 0.3
"""Enough to call it stale once that passage has been replaced."""
AGAINST = 0.8
"""Another source replaces, ends or denies it."""
ANNOUNCED = 0.7
"""So does a message that has a word for change."""
DOUBT = 0.5
"""Later news holds it back for review."""
LONE_DOUBT = 0.7
"""So does a later passage that the supporting one does not go against in turn."""
SOUND = 0.15
"""A parse is not junk: its own sentence may well say it."""
CONFIRMED = 0.3
"""A passage goes against a claim, as the rules read it to."""
WORDS_WEIGHT, USUAL_WORDS = 6.0, 0.75
"""The judge takes a document's sentence on the same topic for support too readily. So the log-odds
of SAYS move by this weight times the share of the claim's words that it has beyond the usual."""
WORD_FOR_WORD = 50.0
"""What the odds are multiplied by instead if the claim is the sentence itself. The judge must still
leave room for it, which it does not for an option, a question or a quotation."""
EDITED, EDITED_GROWTH = 0.03, 3.0
"""An edit changed the sense if what goes against the claim grew to this, and so many times."""
RIVAL_POWER = 0.1
"""A passage that says the claim with another figure goes against it by this power of its score."""
