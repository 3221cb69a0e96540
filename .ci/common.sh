# What the checks share. Sourcing it moves to the repository's root. Tools are installed under target/ci.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
tools=$root/target/ci
mkdir -p "$tools"
export PATH=$tools/venv/bin:$PATH
export CARGO_INCREMENTAL=0 PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONDONTWRITEBYTECODE=1
export CGO_ENABLED=1 CC=gcc GOTOOLCHAIN=local GOFLAGS=-buildvcs=false
export no_proxy=127.0.0.1,localhost NO_PROXY=127.0.0.1,localhost
public=$(realpath --canonicalize-missing "${POINTGATE_PUBLIC_DATA:-../shared/public}")
SECONDS=0

step() { echo "== ${0##*/}, at $((SECONDS / 60)) min $((SECONDS % 60)) s: $*"; }
fail() { echo "FAILED: $*" >&2; exit 1; }
has_docker() { docker info > /dev/null 2>&1; }

# eventually COMMAND... tries for a minute.
eventually() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || fail "never true: $*"
        sleep 0.2
    done
}

# need PROGRAM [PACKAGE] takes the program from conda-forge, unless it is on the path.
need() {
    PATH=$PATH:$tools/$1/bin
    command -v "$1" > /dev/null && return
    command -v micromamba > /dev/null || fail "install $1, or micromamba to fetch it"
    micromamba create --quiet --yes --prefix "$tools/$1" --channel conda-forge "${2:-$1}"
}

# need_python REQUIREMENT...
need_python() {
    [[ -x $tools/venv/bin/pip ]] || python3 -m venv "$tools/venv"
    pip install --quiet "$@"
}

# fresh NAME prints the path of an empty directory.
fresh() {
    rm -rf "${tools:?}/scratch/$1"
    mkdir -p "$tools/scratch/$1"
    echo "$tools/scratch/$1"
}

# start_server BINARY serves on loopback until the script ends, at $http and $grpc, and puts the program on the path.
start_server() {
    local folder
    folder=$(fresh "${0##*/}-server")
    ln -s "$(realpath "$1")" "$folder/pointgate"
    PATH=$folder:$PATH
    pointgate serve --http-addr 127.0.0.1:0 --grpc-addr 127.0.0.1:0 --drain-delay-ms 0 2> "$folder/log" &
    server=$!
    trap 'kill "$server"' EXIT
    eventually grep --quiet --no-messages '"listening"' "$folder/log"
    http=$(grep -oP '"http":"\K[^"]+' "$folder/log")
    grpc=$(grep -oP '"grpc":"\K[^"]+' "$folder/log")
}

# python_stubs PROTO_FOLDER FOLDER
python_stubs() {
    need_python 'grpcio-tools==1.86.*'
    python -m grpc_tools.protoc -I "$1" --python_out="$2" --pyi_out="$2" --grpc_python_out="$2" "$1"/pointgate/v1/*.proto
}

# build_bindings builds the C library, the Python module and the examples on the core that the tests have compiled, and
# tells Go and Python where they are.
build_bindings() {
    need go go-nocgo
    cargo build --quiet --locked --workspace --exclude pointgate-fuzz --lib --bins --tests --examples
    built=$root/target/debug
    export PYTHONPATH CGO_LDFLAGS=-L$built CGO_CFLAGS
    PYTHONPATH=$(fresh "${0##*/}-python")
    cp -r bindings/python/pointgate "$PYTHONPATH"
    cp "$built/lib_native.so" "$PYTHONPATH/pointgate/_native.abi3.so"
    # Go's cache sees neither the header nor the library, so a flag changes with them.
    CGO_CFLAGS="-O2 -DBUILD=$(cat bindings/c/include/pointgate.h "$built/libpointgate.a" | cksum | cut -d ' ' -f 1)"
}

# expect NAME TEXT COMMAND...: the command's output holds the text, white space aside.
expect() {
    local name=$1 text=${2//[[:space:]]/} output
    shift 2
    output=$("$@" 2>&1) || output="exit $?: $output"
    if [[ ${output//[[:space:]]/} != *"$text"* || ($output == exit* && $text != exit*) ]]; then
        fail "$name"$'\n'"expected: $text"$'\n'"found: $output"
    fi
    echo "ok $name"
}

# gates NAME COMMAND...: outside the checkout, the command admits an honest blob transaction and refuses a forged one.
gates() {
    local name=$1
    shift
    pointgate example blob-transaction --binary | (cd / && expect "$name admits" admitted "$@")
    pointgate example blob-transaction --binary --forge |
        (cd / && expect "$name refuses" "exit 1: refused: equation_false" "$@")
}

# python_clients FOLDER runs the example clients there against the server.
python_clients() {
    expect "Python over REST" "2 points: valid = False point 1: not_in_subgroup 1000 points: valid = True" \
        python "$1/rest_client.py" "http://$http"
    expect "Python over gRPC" "
        2 points from index 0: valid = False point 1: not_in_subgroup
        1000 points from index 0: valid = True
        2 points from index 1000: valid = False point 1001: not_in_subgroup
        equation 1: equation_false" python "$1/grpc_client.py" "$grpc"
}
