#!/bin/sh
# ssh MACHINE [--] COMMAND...: a stand-in that runs the command here, in the folder $SITE/machines/MACHINE.
home=$SITE/machines/$1
shift
[ "$1" != -- ] || shift
cd "$home" || exit 255
# Like sshd, it passes nothing on, and sets SHELL. Without that, GNU parallel starts no job.
exec env -i HOME="$home" SHELL="$SHELL" PATH="$home/bin:$PATH" TMPDIR="$TMPDIR" USER="$USER" LC_ALL=C "$SHELL" -c "$*"
