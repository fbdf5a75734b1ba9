#!/bin/bash
# Process 1 of the node, in namespaces of its own. When it exits, the kernel ends all the others.
# Usage: boot.sh FOLDER DEBIAN_ROOT TOOLS_CACHE SECONDS CGROUP_HIERARCHY...
set -euo pipefail
folder=$1 debian=$2 cache=$3 lifetime=$4
shift 4
[ $$ = 1 ] || { echo "boot.sh must be process 1 of new namespaces." >&2; exit 1; }

cd "$folder"
mkdir root upper work lib logs
mount -t overlay overlay -o "lowerdir=$debian,upperdir=upper,workdir=work" root
mkdir -p "root$cache" root/node root/machine
mount --bind -o ro "$cache" "root$cache"
mount --bind . root/node
mount --bind lib root/var/lib
mount -t tmpfs tmpfs root/run

# A few harmless devices. The kubelet insists on opening /dev/kmsg.
mount -t tmpfs -o mode=755 tmpfs root/dev
cp -a /dev/{null,zero,full,random,urandom,tty} root/dev
ln -s null root/dev/kmsg
ln -s /proc/self/fd root/dev/fd

# Only the network's sysctls belong to a namespace, so the rest are read-only. The kubelet is shown
# files with the values that it would otherwise write.
mount -t proc proc root/proc
mount --bind root/proc/sys/net root/proc/sys/net
mount --rbind root/proc/sys root/proc/sys
mount -o remount,bind,ro root/proc/sys
for wanted in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    file=$(mktemp -p root/run)
    echo "${wanted#*=}" > "$file"
    mount --bind "$file" "root/proc/sys/${wanted%=*}"
done

mount -t sysfs -o ro sysfs root/sys
mount -t tmpfs tmpfs root/sys/fs/cgroup
for hierarchy; do
    place=root/sys/fs/cgroup/${hierarchy#name=}
    mkdir "$place"
    mount -t cgroup -o "${hierarchy/name=/none,name=}" cgroup "$place"
done

cd root
pivot_root . machine
cd /node
hash -r
export PATH=/node/bin:/usr/sbin:/usr/bin KUBECONFIG=/node/kubeconfig
umount --lazy /machine
mount --make-rshared /

# The node's address sits on a bridge with no ports, so nothing leads out.
echo node > /etc/hostname
hostname node
echo "127.0.0.1 localhost node" > /etc/hosts
: > /etc/resolv.conf
ip link set lo up
ip link add node0 type bridge
ip address add 10.0.0.1/24 dev node0
ip link set node0 up
ip route add 10.96.0.0/16 dev node0
echo 1 > /proc/sys/net/ipv4/ip_forward
echo 1 > /proc/sys/net/bridge/bridge-nf-call-iptables

start() { "$@" > "logs/$1.log" 2>&1 & }

start containerd --config containerd.toml
start etcd --data-dir /run/etcd --unsafe-no-fsync
start kube-apiserver --etcd-servers http://127.0.0.1:2379 --advertise-address 10.0.0.1 \
    --cert-dir . --token-auth-file tokens.csv --authorization-mode RBAC \
    --service-account-issuer https://10.0.0.1:6443 --service-account-key-file accounts.pem \
    --service-account-signing-key-file accounts.pem --service-cluster-ip-range 10.96.0.0/16 \
    --kubelet-preferred-address-types InternalIP
until kubectl get --raw /readyz > /dev/null 2>&1 || ((SECONDS > lifetime)); do sleep 3; done

alone=(--kubeconfig kubeconfig --leader-elect=false --secure-port 0)
start kube-controller-manager "${alone[@]}" --root-ca-file apiserver.crt \
    --service-account-private-key-file accounts.pem --node-monitor-grace-period 5m
start kube-scheduler "${alone[@]}"
start kubelet --kubeconfig kubeconfig --config kubelet.yaml --node-ip 10.0.0.1
start kube-proxy --kubeconfig kubeconfig --cluster-cidr 10.244.0.0/16 --oom-score-adj 0 \
    --conntrack-max-per-core 0 --conntrack-tcp-timeout-established 0 \
    --conntrack-tcp-timeout-close-wait 0
start coredns -conf Corefile
start traefik --entrypoints.secure.address=127.0.0.1:443 --entrypoints.secure.http.tls=true \
    --providers.kubernetesingress --global.checknewversion=false --global.sendanonymoususage=false

# Waiting, unlike sleeping, also collects the processes that containers leave behind.
sleep $((lifetime - SECONDS)) &
wait $!
