#!/usr/bin/env bash
# recipes.sh QUEENS: the recipes for GNU parallel in docs/clusters.md end in the right count, with N=13 in three shards.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# Not under the caller's TMPDIR, whose name may be one that GNU parallel cannot take.
site=$(mktemp -d /tmp/queens-parallel.XXXXXX)
trap '(($? == 0)) || cat "$site/log" >&2; rm -rf "$site"' EXIT
readonly TOTAL=73712

mkdir -p "$site"/{bin,tmp,home,shared,desk,machines/{one,two}/bin}
: >"$site/log"
for folder in "$site" "$site"/machines/*; do ln -s "$1" "$folder/bin/queens"; done
for tool in parallel rsync; do ln -s "$(command -v "$tool")" "$site/bin/$tool"; done
install "$here/ssh.sh" "$site/bin/ssh"

# recipe FOLDER HEADING: runs the first block of shell under that heading, with nothing of the caller's environment.
# Its last line of output is left in `printed`.
recipe() {
    local text
    text=$(awk -v heading="$2" '$0 ~ "^#+ " heading { found = 1 } inside && /^```/ { exit }
        inside { print } found && /^```sh/ { inside = 1 }' "$here/../../docs/clusters.md")
    text=$(sed 's/count 24 /count 13 /; s|/8 |/3 |; s/ 8)/ 3)/' <<<"$text")
    echo "== $2: $text" >>"$site/log"
    (cd "$site/$1" && env -i HOME="$site/home" PARALLEL_HOME="$site/home" PARALLEL_SSH="$site/bin/ssh" \
        PATH="$site/bin:/usr/bin:/bin" SHELL="$BASH" TMPDIR="$site/tmp" USER=tester LC_ALL=C SITE="$site" \
        "$BASH" -c "$text") </dev/null >"$site/output" 2>>"$site/log" || true
    cat "$site/output" >>"$site/log"
    printed=$(tail -n 1 "$site/output")
}

# expect WHAT SEEN WANTED
expect() {
    [[ $2 == "$3" ]] || { echo "$1: expected '$3', and saw '$2'" >&2 && exit 1; }
    echo "ok: $1"
}

recipe shared "GNU parallel"
expect "shards on one machine add up" "$printed" "$TOTAL"

# In the first turn, every shard ends as if its time ran out before its last unit. Shard 2's machine is lost.
cat >"$site/first-turn" <<END
#!/bin/sh
"$site/bin/queens" "\$@" >/dev/null
[ ! -e 2.journal ] || { rm 2.journal; exit 255; }
for journal in *.journal; do sed '\$d' "\$journal" >cut && mv cut "\$journal"; done
exit 4
END
chmod +x "$site/first-turn"
for machine in "$site"/machines/*; do ln -sf "$site/first-turn" "$machine/bin/queens"; done
recipe desk "Machines that share no disk"
expect "a turn that is cut short gives no total" "$printed" "missing shards: 1-3"
expect "its journals come back" "$(grep -l '^checksum ' "$site"/desk/*.journal | wc -l | xargs)" 2

for machine in "$site"/machines/*; do ln -sf "$1" "$machine/bin/queens"; done
recipe desk "Machines that share no disk"
expect "the next turn ends in the total" "$printed" "$TOTAL"
expect "it went on from the journals" "$(grep -c 'the journal holds' "$site/log")" 2

recipe desk "Verifying on those machines"
expect "the recounts agree" "$printed" "$TOTAL"
expect "each shard's recounts come back" "$(grep -l '^device ' "$site"/desk/checks/*.journal | wc -l | xargs)" 3
expect "no journal is left on the machines" "$(find "$site/machines" -name '*.journal')" ""
