#!/bin/sh
# Train the resolvers that docs/resolver.md describes, in a folder that holds KWDLC/, WAC/, JCRE3/
# and texts.jsonl:  sh resolver_recipes.sh builtin|large|distilled
set -eu

MINI_LM=sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
# The dialogues are few, so they count three times.
DIALOGUES="--expert JCRE3 --expert JCRE3 --expert JCRE3"

case "${1:-}" in
builtin)  # the shipped weights; copy exported/* to nlp/weights/resolver/
    darega train --expert KWDLC $DIALOGUES --encoder $MINI_LM --small-vocabulary --layers 6 \
        --frozen-layers 1 --epochs 3 --learning-rate 4e-4 --batch-tokens 512 --out student
    darega export-model student --out exported
    ;;
large)
    darega train --expert KWDLC --expert WAC $DIALOGUES --encoder FacebookAI/xlm-roberta-large \
        --layers 20 --frozen-layers 8 --epochs 3 --learning-rate 6e-5 --out large
    ;;
distilled)  # from large; it is meant for a GPU
    darega train --expert KWDLC --expert WAC $DIALOGUES --teacher large --texts texts.jsonl \
        --encoder $MINI_LM --small-vocabulary --layers 6 --frozen-layers 0 --dropout 0.05 \
        --epochs 30 --learning-rate 2e-4 --batch-tokens 8192 --out distilled
    darega export-model distilled --out distilled-exported
    ;;
*)
    echo "Name a recipe: builtin, large or distilled." >&2
    exit 2
    ;;
esac
