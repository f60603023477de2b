# SPDX-License-Identifier: GPL-2.0-only
"""conda-forge's control plane of Kubernetes, as plain processes on this machine's loopback."""

import base64
import json
import secrets
import subprocess

from harness import TOP, eventually, free_port, output


def programs(*packages):
    return output(TOP / "scripts/get-conda", *packages) + "/bin"


def make_certificate(folder, *addresses):
    """Writes ca.crt and ca.key. It is its own authority, and serves as a client's too."""
    output("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test",
           "-addext", "subjectAltName=" + ",".join(f"IP:{address}" for address in addresses),
           "-keyout", "ca.key", "-out", "ca.crt", cwd=folder)


class Cluster:
    """Its one node is to be called localhost, and reaches us as 10.0.2.2."""

    def __init__(self, folder):
        self.folder, self.port, self.processes = folder, free_port(), {}
        self.bin = programs("kubernetes-server=1.34", "kubernetes-client=1.34", "etcd")
        self.helm_bin = programs("kubernetes-helm=4")
        self.etcd = f"http://127.0.0.1:{free_port()}"
        make_certificate(folder, "127.0.0.1", "10.0.2.2", "10.96.0.1")
        (folder / "tokens").write_text(
            self.add_user("admin.conf", "127.0.0.1", "admin", "system:masters") +
            self.add_user("kubeconfig", "10.0.2.2", "system:node:localhost", "system:nodes"))

    def add_user(self, file, address, name, group):
        token = secrets.token_hex()
        authority = base64.b64encode((self.folder / "ca.crt").read_bytes()).decode()
        (self.folder / file).write_text(json.dumps({
            "apiVersion": "v1", "kind": "Config", "current-context": "it",
            "contexts": [{"name": "it", "context": {"cluster": "it", "user": "it"}}],
            "users": [{"name": "it", "user": {"token": token}}],
            "clusters": [{"name": "it", "cluster": {"server": f"https://{address}:{self.port}",
                                                    "certificate-authority-data": authority}}]}))
        return f"{token},{name},{name},{group}\n"

    def start(self, name, *command):
        with open(self.folder / f"{name}.log", "a") as log:
            self.processes[name] = subprocess.Popen(command, cwd=self.folder, stdout=log,
                                                    stderr=log)

    def stop(self, name):
        self.processes[name].kill()
        self.processes.pop(name).wait()

    def start_api_server(self):
        self.start("api", f"{self.bin}/kube-apiserver", f"--etcd-servers={self.etcd}",
                   "--bind-address=127.0.0.1", f"--secure-port={self.port}",
                   "--advertise-address=10.0.2.2", "--service-cluster-ip-range=10.96.0.0/24",
                   "--tls-cert-file=ca.crt", "--tls-private-key-file=ca.key",
                   "--token-auth-file=tokens", "--authorization-mode=Node,RBAC",
                   "--allow-privileged", "--service-account-issuer=https://kubernetes.default.svc",
                   "--service-account-key-file=ca.key", "--service-account-signing-key-file=ca.key",
                   "--kubelet-client-certificate=ca.crt", "--kubelet-client-key=ca.key",
                   "--kubelet-preferred-address-types=Hostname")
        eventually(lambda: self.kubectl("get", "--raw", "/readyz"), 60)

    def __enter__(self):
        self.start("etcd", f"{self.bin}/etcd", f"--listen-client-urls={self.etcd}",
                   f"--advertise-client-urls={self.etcd}",
                   f"--listen-peer-urls=http://127.0.0.1:{free_port()}")
        return self

    def start_all(self):
        options = "--kubeconfig=admin.conf", "--secure-port=0", "--leader-elect=false"
        self.start_api_server()
        self.start("scheduler", f"{self.bin}/kube-scheduler", *options)
        self.start("controllers", f"{self.bin}/kube-controller-manager", *options,
                   "--root-ca-file=ca.crt", "--node-monitor-grace-period=10m")

    def __exit__(self, *_):
        for name in list(self.processes):
            self.stop(name)

    def kubectl(self, *arguments, **options):
        return output(f"{self.bin}/kubectl", "--kubeconfig", self.folder / "admin.conf",
                      "--cache-dir", self.folder / "cache", *arguments, **options)

    def helm(self, *arguments):
        return output(f"{self.helm_bin}/helm", "--kubeconfig", self.folder / "admin.conf",
                      *arguments)

    def create(self, manifest):
        self.kubectl("create", "-f", "-", input=json.dumps(manifest))
