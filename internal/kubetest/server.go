// Package kubetest starts a real, empty Kubernetes API server on loopback, for tests.
package kubetest

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// The contexts of the kubeconfig. The current one may do anything, and the other only what a test grants its user.
const (
	Admin  = "admin"
	Viewer = "viewer"
)

// Server is a running API server.
type Server struct {
	url    string
	token  string
	client *http.Client

	markers int // how many CRDs Await has installed
}

// Start starts a server that lasts as long as the test, and points KUBECONFIG at it.
// It skips the test unless kube-apiserver and etcd are on PATH or in KUBEBUILDER_ASSETS.
func Start(t *testing.T) *Server {
	t.Helper()
	if assets := os.Getenv("KUBEBUILDER_ASSETS"); assets != "" {
		t.Setenv("PATH", assets+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	Need(t, "kube-apiserver")
	Need(t, "etcd")

	dir, ports := t.TempDir(), freePorts(t, 3)
	store, peer := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	s := &Server{url: "https://127.0.0.1:" + ports[2], token: rand.Text()}
	viewerToken, certificate := rand.Text(), filepath.Join(dir, "apiserver.crt")
	tokens := fmt.Sprintf("%s,%s,1,system:masters\n%s,%s,2\n", s.token, Admin, viewerToken, Viewer)
	key := write(t, dir, "accounts.key", signingKey(t))
	launch(t, dir, "etcd", "--data-dir="+filepath.Join(dir, "etcd"), "--unsafe-no-fsync",
		"--listen-client-urls="+store, "--advertise-client-urls="+store,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)
	launch(t, dir, "kube-apiserver", "--etcd-servers="+store, "--cert-dir="+dir,
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port="+ports[2],
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24",
		"--token-auth-file="+write(t, dir, "tokens.csv", tokens), "--authorization-mode=RBAC",
		"--disable-admission-plugins=ServiceAccount,NamespaceLifecycle", "--service-account-issuer="+s.url,
		"--service-account-key-file="+key, "--service-account-signing-key-file="+key)
	config := fmt.Sprintf(kubeconfig, s.url, certificate, s.token, viewerToken)
	t.Setenv("KUBECONFIG", write(t, dir, "kubeconfig", config))

	if !Eventually(func() bool { return s.isReady(certificate) }) {
		log, _ := os.ReadFile(filepath.Join(dir, "kube-apiserver.log"))
		t.Fatalf("the server did not become ready:\n%s", log[max(len(log)-2000, 0):])
	}
	return s
}

const kubeconfig = `
apiVersion: v1
kind: Config
current-context: admin
clusters: [{name: local, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: admin, user: {token: %q}}, {name: viewer, user: {token: %q}}]
contexts:
- {name: admin, context: {cluster: local, user: admin}}
- {name: viewer, context: {cluster: local, user: viewer}}
`

// Need skips a test that lacks a program.
func Need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("%s is neither on PATH nor in KUBEBUILDER_ASSETS", program)
	}
}

// Eventually reports whether a condition comes true within two minutes.
func Eventually(condition func() bool) bool {
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if condition() {
			return true
		}
	}
	return false
}

func (s *Server) isReady(certificate string) bool {
	trusted := x509.NewCertPool()
	if text, err := os.ReadFile(certificate); err != nil || !trusted.AppendCertsFromPEM(text) {
		return false
	}
	s.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}}}
	return s.Do(http.MethodGet, "/readyz", nil).OK()
}

func freePorts(t *testing.T, count int) []string {
	var ports []string
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = listener.Close() }() // held until all are found, so that they differ
		ports = append(ports, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

func signingKey(t *testing.T) string {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
}

func write(t *testing.T, dir, name, text string) string {
	name = filepath.Join(dir, name)
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func launch(t *testing.T, dir, program string, args ...string) {
	log, err := os.Create(filepath.Join(dir, program+".log"))
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stdout, command.Stderr = log, log
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = command.Wait() // the end of the test has killed it
		_ = log.Close()
	})
}
