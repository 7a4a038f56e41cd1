# What stands before each page's commands: the checkout's files, and stand-ins for what it lacks.
set -euo pipefail
trap 'echo "failed: $BASH_COMMAND" >&2' ERR
export PATH="$PROGRAMS:$PATH" HF_HOME="$PWD/hub" HF_HUB_CACHE="$PWD/hub" HF_HUB_OFFLINE=1
ln -s "$ROOT/samples" samples

# A tiny BERT for each real one, and a few sentences for each corpus that is not included or is large.
mkdir -p hub/geokg DATA/zh/{drought,geodisaster,lithium,resume} models/surveys
for bert in google-bert--bert-base-chinese dslim--bert-base-NER; do
    ln -s "$ROOT/crates/geo-seq-models/tests/fixtures/tiny-bert" "hub/geokg/models--$bert"
done
for corpus in DATA/zh/drought/{train,test}{0..4}.bio DATA/zh/{geodisaster,lithium,resume}/{train,dev,test}.txt; do
    head -n 300 samples/test.conll > "$corpus"
done
echo "以舟曲县为例，采用信息量模型。" > DATA/zh/geodisaster/unlabelled.txt
head -n 5 "$ROOT/models/surveys/train.jsonl" > models/surveys/train.jsonl

# `cargo run` runs what the tests have built. Other jobs are CI's own steps, or need the corpora and
# the peers, so only their names are checked.
cargo() {
    case "$1" in
    run)
        local program=geokg
        while [ $# != 0 ] && [ "$1" != -- ]; do
            [ "$1" != --example ] || program="examples/$2"
            shift
        done
        "$PROGRAMS/$program" "${@:2}" ;;
    xtask)
        grep -q "^  $2 " <<< "$("$PROGRAMS/xtask" help)"
        [ "$2" != bench ] || grep -q "^    ($3, " "$ROOT/benches/compare.py" ;;
    install) [[ "$*" == *geo-cli* || "$*" == *cargo-fuzz* ]] ;;
    fuzz) [ -f "$ROOT/fuzz/targets/$5.rs" ] ;;
    *) false ;;
    esac
}

# `cargo xtask spark` runs this job.
spark-submit() { [ -f "$ROOT/$3" ]; }
