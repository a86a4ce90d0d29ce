package bench

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aesthetic-computer/aesel/server/database/databasetest"
	"github.com/aesthetic-computer/aesel/server/relay/relaytest"
)

var (
	binary    = flag.String("binary", "", "the built aesel")
	portkey   = flag.String("portkey", "", "Portkey's start-server.js")
	proxyAddr = flag.String("proxy-addr", "", "be the bare proxy at this address, and run no benchmark")
	proxyTo   = flag.String("proxy-to", "", "the bare proxy's upstream")
)

func TestMain(m *testing.M) {
	flag.Parse()
	if *proxyAddr != "" {
		log.Fatal(serveBareProxy())
	}
	m.Run()
}

func serveBareProxy() error {
	upstream, err := url.Parse(*proxyTo)
	if err != nil {
		return err
	}
	proxy := &httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(upstream) },
		Transport: &http.Transport{MaxIdleConnsPerHost: 256},
	}
	return http.ListenAndServe(*proxyAddr, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// ReverseProxy cuts some streams short unless the body has been read in full.
		body := bytes.NewBuffer(make([]byte, 0, r.ContentLength+bytes.MinRead))
		if _, err := body.ReadFrom(r.Body); err == nil {
			r.Body = io.NopCloser(body)
			proxy.ServeHTTP(w, r)
		}
	}))
}

// side is one way to reach the provider.
type side struct {
	name    string
	url     string
	process *relaytest.Process // nil for the provider itself
	headers func(client int) http.Header
	// verify fails the benchmark unless that many streams were billed. Only Aesel has it.
	verify func(streams int64)
}

func fixedHeaders(header http.Header) func(int) http.Header {
	return func(int) http.Header { return header.Clone() }
}

func direct(provider string) *side {
	return &side{name: "direct", url: provider + "/v1/messages", headers: fixedHeaders(http.Header{})}
}

func startBareProxy(b *testing.B, provider string) *side {
	addr := relaytest.FreeAddr(b)
	process := relaytest.Start(b, addr, exec.Command(os.Args[0], "-proxy-addr", addr, "-proxy-to", provider))
	return &side{name: "bare", url: process.URL + "/v1/messages", process: process, headers: fixedHeaders(http.Header{})}
}

func startPortkey(b *testing.B, provider string) *side {
	requireOnlyLoopback(b)
	addr := relaytest.FreeAddr(b)
	_, port, _ := net.SplitHostPort(addr)
	command := exec.Command("node", *portkey, "--headless", "--port="+port)
	command.Dir, command.Env = filepath.Dir(*portkey), []string{"TRUSTED_CUSTOM_HOSTS=127.0.0.1", "NODE_ENV=production"}
	process := relaytest.Start(b, addr, command)
	return &side{name: "portkey", url: process.URL + "/v1/messages", process: process, headers: fixedHeaders(http.Header{
		"X-Portkey-Provider": {"anthropic"}, "X-Portkey-Custom-Host": {provider + "/v1"}, "Authorization": {"Bearer " + relaytest.Key},
	})}
}

// requireOnlyLoopback guards against Portkey, which listens on every interface.
func requireOnlyLoopback(b *testing.B) {
	interfaces, err := net.Interfaces()
	if err != nil {
		b.Fatal(err)
	}
	for _, found := range interfaces {
		if found.Flags&net.FlagUp != 0 && found.Flags&net.FlagLoopback == 0 {
			b.Fatalf("%s is up: run this through `./build.sh bench 3`, which leaves only loopback", found.Name)
		}
	}
}

const (
	accounts   = 8
	chargeEach = 400 // for the cost that the provider reports
)

var engines = []string{"sqlite", "postgres"}

// startAesel serves callers who, like the studio, name a turn and an idempotency key.
func startAesel(b *testing.B, engine, provider string) *side {
	if *binary == "" {
		b.Skip("run this through `./build.sh bench`")
	}
	site := relaytest.Site{Binary: *binary, Database: []string{"--data", b.TempDir()}}
	if engine == "postgres" {
		site.Database = []string{"--db", databasetest.StartPostgres(b).URL}
	}
	process := site.Serve(b, provider, "--free-daily", "1000000000", "--max-streams", "10000", "--max-rate", "100000")
	var tokens [accounts]string
	for i := range tokens {
		tokens[i] = site.Admin(b, "token", "caller"+strings.Repeat("s", i))
	}
	var requests atomic.Int64
	headers := func(client int) http.Header {
		id := fmt.Sprintf("%020d", requests.Add(1)) // the studio's ids also sort by time
		return http.Header{"Authorization": {"Bearer " + tokens[client%accounts]}, "X-Aesel-Turn": {id}, "Idempotency-Key": {id}}
	}
	verify := func(streams int64) {
		var charged, held int64
		for _, token := range tokens {
			balance := relaytest.Caller{URL: process.URL, Token: token}.Balance(b)
			charged, held = charged+balance.Used, held+balance.Held
		}
		if charged != streams*chargeEach || held != 0 {
			b.Fatalf("%d streams were charged %d braincells, with %d still held", streams, charged, held)
		}
		site.Admin(b, "audit")
	}
	return &side{engine, process.URL + "/api/easel-inference", process, headers, verify}
}
