"""English: compounds, phrases, inflection, sentences and WordNet."""
