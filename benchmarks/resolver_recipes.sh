#!/bin/sh
# Train the resolvers that docs/resolver.md describes:  sh resolver_recipes.sh large|builtin
# Run it in a folder that holds KWDLC/, WAC/, JCRE3/ and what benchmarks.training_texts writes.
set -eu

MINI_LM=sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
# The dialogues are few, so they count several times.
DIALOGUES="--expert JCRE3 --expert JCRE3 --expert JCRE3"
STUDENT="--frozen-layers 0 --learning-rate 3e-4 --batch-tokens 1024"

case "${1:-}" in
large)  # its one epoch passes over KWDLC three times, and over WAC once
    darega train --expert KWDLC --expert KWDLC --expert KWDLC --expert WAC $DIALOGUES \
        --encoder FacebookAI/xlm-roberta-large --layers 20 --frozen-layers 10 \
        --epochs 1 --learning-rate 5e-5 --batch-tokens 1024 --out large
    ;;
builtin)  # the shipped weights, after `large`; copy exported/* to nlp/weights/resolver/
    darega export-model large --out large-exported
    darega train --expert KWDLC --expert JCRE3 --expert JCRE3 \
        --epochs 3 --learning-rate 1.4e-4 --out base
    darega export-model base --out base-exported
    darega train --expert KWDLC --expert WAC $DIALOGUES \
        --teacher base-exported --texts unlabelled.jsonl \
        --encoder $MINI_LM --small-vocabulary --layers 6 $STUDENT --epochs 4 --out student
    darega train --expert KWDLC $DIALOGUES --crowd answers --regime mixed \
        --teacher large-exported --texts unlabelled-second.jsonl \
        --encoder student $STUDENT --epochs 3 --out second
    darega export-model second --out exported
    ;;
*)
    echo "Name a recipe: large or builtin." >&2
    exit 2
    ;;
esac
