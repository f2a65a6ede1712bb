"""The -tab format of KNP, KWJA and the Kyoto corpora."""
