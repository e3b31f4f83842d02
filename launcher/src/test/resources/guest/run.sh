#!/bin/bash
# run.sh SECONDS COMMAND...: runs a command in the current directory of an emulated Linux, whose only network is a Soft-RoCE card.
# The command can write only under /run and /dev/shm. Its error output joins its output, and its status is this script's.
set -euo pipefail
guest=/var/cache/jshmem-guest
[ -f "$guest/init.sh" ] || { echo "there is no guest; run $(dirname "$0")/prepare.sh as root" >&2; exit 1; }
seconds=$1
shift
job=$(mktemp -d)
trap 'rm -rf "$job"' EXIT
printf 'cd %q && exec env JAVA_HOME=%q LC_ALL=C.UTF-8 %s\n' "$PWD" "${JAVA_HOME:-}" "${*@Q}" >"$job/command"

timeout --foreground "$seconds" setpriv --pdeathsig KILL qemu-system-x86_64 -accel tcg,thread=multi -cpu Nehalem -smp 2 -m 3G -nodefaults -display none -no-reboot \
  -kernel "$guest/kernel" -initrd "$guest/initrd" -append 'console=ttyS0 quiet panic=-1 mitigations=off tsc=reliable cryptomgr.notests' \
  -virtfs local,mount_tag=machine,path=/,readonly=on,security_model=none,multidevs=remap \
  -virtfs "local,mount_tag=job,path=$job,readonly=on,security_model=none" \
  -serial "file:$job/console" -serial stdio </dev/null | tee "$job/output" | grep -v --line-buffered '^guest status ' || true

status=$(sed -n 's/^guest status //p' "$job/output")
[ -n "$status" ] || { echo "the guest failed, or took more than $seconds s. Its console:" >&2; tail -20 "$job/console" >&2; }
exit "${status:-1}"
