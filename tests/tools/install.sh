# shellcheck shell=bash
# Installs the tools that tests/run and tests/lint need, once, outside the repository. Source it from the root.

tools=${APRD_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/aprd-tests}
mkdir -p "$tools"
tools=$(cd "$tools" && pwd)

say() { printf '== %s\n' "$*" >&2; }

fail() {
    printf '%s\n' "$@" >&2
    exit 3
}

has() { command -v "$1" >/dev/null; }

require() { has "$1" || fail "$1 is not on the PATH." "$2"; }

# once NAME COMMAND...: has COMMAND fill the folder $tools/NAME, its last argument, unless that is done.
# A name holds its versions, so that a new version is a new folder.
once() {
    local folder=$tools/$1
    shift
    [[ -e $folder/.installed ]] && return
    (
        # macOS has no flock.
        ! has flock || flock 9
        [[ -e $folder/.installed ]] && exit
        say "Installing ${folder##*/} in $tools"
        rm -rf "$folder"
        "$@" "$folder" >&2
        touch "$folder/.installed"
    ) 9>"$folder.lock"
}

# Fails where there is no apt, or no right to use it.
apt_install() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    has apt-get && has "${as_root[0]}" || return 1
    say "Installing $* with apt"
    "${as_root[@]}" apt-get update -qq >&2 && "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@" >&2
}

# PyPI has no micromamba, but it has the conda project's own library, which can install it.
install_micromamba() {
    local python=$1/python
    python3 -m venv "$python" 2>/dev/null || { apt_install python3-venv && python3 -m venv "$python"; } ||
        fail "The tests' tools come from conda-forge, and neither micromamba nor a Python with venv is here." \
            "Install one of the two and run this again."
    "$python/bin/pip" install --quiet --disable-pip-version-check py-rattler==0.30.0
    "$python/bin/python" tests/tools/get_micromamba.py "$1/client"
    rm -rf "$python"
}

# from_conda ARGUMENT... FOLDER
from_conda() {
    local client=micromamba output
    if ! has micromamba; then
        once micromamba install_micromamba
        client=$tools/micromamba/client/bin/micromamba
    fi
    # Its --quiet hides errors too.
    output=$("$client" create --yes --override-channels --channel conda-forge --prefix "${*: -1}" "${@:1:$#-1}" 2>&1) ||
        fail "$output" "Could not install ${*:1:$#-1} from conda-forge."
}

# Both run on the JDK that is here already, hence --no-deps.
install_gradle() { once "gradle-$1" from_conda --no-deps "gradle=$1"; }
install_maven() { once "maven-$1" from_conda --no-deps "maven=$1"; }

readonly GRADLE=8.11.1 MAVEN=3.9.16

# from_maven_repository VERSION FOLDER: a Maven that conda-forge does not have.
from_maven_repository() {
    mkdir -p "$2"
    (cd "$2" && mvn --quiet --batch-mode org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy \
        "-Dartifact=org.apache.maven:apache-maven:$1:tar.gz:bin" "-DoutputDirectory=$2")
    tar -xzf "$2"/apache-maven-*.tar.gz -C "$2" --strip-components=1
}

# The tests use one known Gradle, and the user's Maven if there is one.
put_build_tools_on_path() {
    require cargo "Install Rust with rustup."
    require git "Install git."
    require javac "Install a JDK, version 17 or later."
    install_gradle $GRADLE
    PATH=$tools/gradle-$GRADLE/bin:$PATH
    if ! has mvn; then
        install_maven $MAVEN
        PATH=$tools/maven-$MAVEN/bin:$PATH
    fi
}

put_node_on_path() {
    has npm && return
    once node-22 from_conda nodejs=22
    PATH=$tools/node-22/bin:$PATH
}

# put_torch_in VARIABLE: names a Python with torch and transformers, unless the user has.
put_torch_in() {
    [[ -n ${!1:-} ]] && return
    once torch-2.13.0 from_conda python=3.12 pytorch-cpu=2.13.0 transformers=5.17.0
    export "$1=$tools/torch-2.13.0/bin/python"
}

# build_release COMMIT FOLDER: an earlier aprd, from this repository's history, for the tests of upgrades.
build_release() {
    mkdir -p "$2/source"
    git archive "$1" | tar -x -C "$2/source" ||
        fail "The tests of upgrades need the commit $1." "Run \`git fetch --unshallow\`."
    (cd "$2/source" && CARGO_INCREMENTAL=0 CARGO_TARGET_DIR=target cargo build --locked --quiet --bin aprd)
    mv "$2/source/target/debug/aprd" "$2/aprd"
    rm -rf "$2/source"
}
