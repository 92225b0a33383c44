"""Real etcd and kube-apiserver processes on loopback, dressed as OpenShift clusters. They are not OpenShift."""
