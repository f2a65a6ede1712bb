#!/bin/sh
# Train the resolvers that docs/resolver.md describes:  sh resolver_recipes.sh builtin|large
# Run it in a folder that holds KWDLC/, WAC/, JCRE3/ and what benchmarks.training_texts writes.
set -eu

MINI_LM=sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
# The dialogues are few, so they count several times.
DIALOGUES="--expert JCRE3 --expert JCRE3"

case "${1:-}" in
builtin)  # the shipped weights; copy exported/* to nlp/weights/resolver/
    darega train --expert KWDLC $DIALOGUES --epochs 3 --learning-rate 1.4e-4 --out teacher
    darega export-model teacher --out teacher-exported
    darega train --expert KWDLC --expert WAC $DIALOGUES --expert JCRE3 \
        --teacher teacher-exported --texts unlabelled.jsonl \
        --encoder $MINI_LM --small-vocabulary --layers 6 --frozen-layers 0 \
        --epochs 4 --learning-rate 3e-4 --batch-tokens 1024 --out student
    darega train --expert KWDLC $DIALOGUES --expert JCRE3 --crowd answers --regime mixed \
        --encoder student --frozen-layers 2 --epochs 1 --learning-rate 1e-4 --out finished
    darega export-model finished --out exported
    ;;
large)
    darega train --expert KWDLC --expert WAC $DIALOGUES --encoder FacebookAI/xlm-roberta-large \
        --layers 20 --frozen-layers 8 --epochs 3 --learning-rate 6e-5 --out large
    ;;
*)
    echo "Name a recipe: builtin or large." >&2
    exit 2
    ;;
esac
