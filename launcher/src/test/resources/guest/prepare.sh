#!/bin/bash
# Builds the kernel and the initial file system of the emulated guest from Debian's packages, unless they are there. It needs root.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
guest=/var/cache/jshmem-guest
if cmp -s "$here/init.sh" "$guest/init.sh"; then exit 0; fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
chmod 755 .
apt-get update -qq
package=$(apt-cache depends linux-image-amd64 | awk '$1 == "Depends:" { print $2; exit }')
apt-get download -qq -o APT::Sandbox::User=root "$package"
dpkg-deb --extract ./*.deb kernel
release=$(basename kernel/lib/modules/*)
depmod --basedir kernel "$release"

# The modules are numbered, so that each is loaded after those that it needs.
mkdir -p root/modules root/host
number=100
for module in $(modprobe --config /dev/null --dirname kernel --set-version "$release" --show-depends --all \
  virtio_pci 9pnet_virtio 9p dummy crc32_generic crc32c_generic rdma_rxe rdma_ucm | awk '$1 == "insmod" && !seen[$2]++ { print $2 }'); do
  cp "$module" "root/modules/$((number++))-${module##*/}"
done
cp "$(command -v busybox)" root/busybox
install "$here/init.sh" root/init

mkdir -p "$guest"
(cd root && find . | cpio --create --format=newc --quiet) >"$guest/initrd"
cp kernel/boot/vmlinuz-* "$guest/kernel"
cp "$here/init.sh" "$guest/init.sh"
