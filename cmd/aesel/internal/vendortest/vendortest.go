// Package vendortest runs the pinned copies of Claude Code and Codex against a scripted model. They get
// a temporary home and an environment of their own, so no program or sign-in of the machine is used.
package vendortest

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Rig is one vendor, set up to talk to Model alone.
type Rig struct {
	ID    string
	Path  string
	Home  string
	Env   []string
	Model *Model
}

// Each runs a test once for each vendor, side by side.
func Each(t *testing.T, test func(t *testing.T, rig *Rig)) {
	t.Parallel()
	for _, id := range []string{"claude", "codex"} {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			test(t, Start(t, id))
		})
	}
}

// Start sets up "claude" or "codex".
func Start(t *testing.T, id string) *Rig {
	t.Helper()
	rig := &Rig{ID: id, Path: pinned(t, id), Home: TempDir(t), Model: startModel(t)}
	url := rig.Model.url
	// The model is the proxy too, and fails the test if it is asked for any other host.
	rig.Env = []string{"HOME=" + rig.Home, "PATH=/usr/bin:/bin", "HTTPS_PROXY=" + url, "HTTP_PROXY=" + url, "NO_PROXY=127.0.0.1"}
	if id == "claude" {
		rig.Env = append(rig.Env, "ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_MAX_RETRIES=0",
			"CLAUDE_CONFIG_DIR="+filepath.Join(rig.Home, ".claude"), // which also names its keychain entry
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1")
	} else {
		rig.Env = append(rig.Env, "SCRIPTED_KEY=dummy")
		rig.ConfigureCodex(t, `model_provider = "scripted"`)
	}
	return rig
}

// ConfigureCodex writes config.toml, with settings ahead of those that keep Codex on loopback.
func (r *Rig) ConfigureCodex(t *testing.T, settings string) {
	t.Helper()
	WriteFile(t, filepath.Join(r.Home, ".codex", "config.toml"), fmt.Sprintf(`%s
check_for_update_on_startup = false
cli_auth_credentials_store = "file"
analytics.enabled = false
feedback.enabled = false
features.plugins = false
model_providers.scripted = { name = "scripted", base_url = "%s/v1", env_key = "SCRIPTED_KEY", request_max_retries = 0, stream_max_retries = 0 }
`, settings, r.Model.url))
}

func pinned(t *testing.T, id string) string {
	t.Helper()
	_, thisFile, _, _ := runtime.Caller(0)
	folder := filepath.Join(filepath.Dir(thisFile), "..", "testdata", "vendors")
	platform := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	program := map[string]string{
		"claude": "@anthropic-ai/claude-code-" + platform + "/claude",
		"codex":  "@openai/codex-" + platform + "/vendor/*/bin/codex",
	}[id]
	found, _ := filepath.Glob(filepath.Join(folder, "node_modules", program))
	if len(found) == 0 {
		giveUp := t.Skipf
		if os.Getenv("CI") == "true" {
			giveUp = t.Fatalf
		}
		giveUp("the pinned %s is not installed: run `npm ci --ignore-scripts` in %s", id, folder)
	}
	return found[0]
}

// TempDir has no link in its path, so it reads the same in what a vendor reports.
func TempDir(t *testing.T) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// WriteFile makes the file's folder too.
func WriteFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}
