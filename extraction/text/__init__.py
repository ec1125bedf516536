"""The shape of a text: sections, layout, sentences, words and phrases. Knows no names."""
