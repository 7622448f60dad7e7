"""The SemEval tasks on paraphrasing noun compounds: their file formats and their measures."""
