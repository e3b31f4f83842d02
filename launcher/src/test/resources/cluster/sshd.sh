# Starts this host's sshd with the throwaway keys in the shared folder.
set -eu
shared=$1
mkdir -p /run/sshd
/usr/sbin/sshd -f /dev/null -h "$shared/host_key" -o "AuthorizedKeysFile $shared/user_key.pub" -o 'StrictModes no' \
  -o 'PermitRootLogin yes' -o 'PasswordAuthentication no' -o 'KbdInteractiveAuthentication no' -o 'UsePAM yes' \
  -o 'SetEnv HOME=/run/sshd'
until ss -Hltn 'sport = 22' | grep -q .; do sleep 0.05; done
