package codex

import (
	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/bridge"
)

// Codex has no switch for ignoring its configuration, which also says how to reach the model. So piece
// mode turns things off one by one.
var offInPieceMode = []string{
	"apps", "browser_use", "computer_use", "hooks", "image_generation", "memories", "multi_agent", "plugins",
}

func arguments(pro bool) []string {
	args := []string{"app-server"}
	if !pro {
		for _, feature := range offInPieceMode {
			// Unlike --disable, this form accepts a feature that the installed version lacks.
			args = append(args, "-c", "features."+feature+"=false")
		}
	}
	return args
}

// threadSettings starts or resumes a thread, given the person's own configuration. It names no
// folder: Codex would mark that as trusted for good, and run whatever the folder's configuration lists.
func threadSettings(run *bridge.Run, local gjson.Result) object {
	// In either mode it is the person who answers, never a policy or a reviewing model.
	settings := object{"approvalPolicy": "on-request", "approvalsReviewer": "user"}
	if run.Turn.Model != "" {
		settings["model"] = run.Turn.Model
	}
	instructions := run.Guide()
	if run.Pro {
		if own := local.Get("developer_instructions").Str; own != "" {
			instructions = own + "\n\n" + instructions
		}
	} else {
		settings["config"] = restrictions(local)
	}
	if instructions != "" {
		settings["developerInstructions"] = instructions
	}
	if !run.Pro || local.Get("sandbox_mode").Str == "" && local.Get("default_permissions").Str == "" {
		settings["sandbox"] = "workspace-write"
	}
	return settings
}

func restrictions(local gjson.Result) object {
	servers := object{}
	for name := range local.Get("mcp_servers").Map() {
		servers[name] = object{"enabled": false}
	}
	return object{
		"mcp_servers": servers, "web_search": "disabled", "notify": []string{}, "project_doc_max_bytes": 0,
		"skills": object{"include_instructions": false}, "agents": object{"enabled": false},
		"sandbox_workspace_write": object{
			"network_access": false, "writable_roots": []string{}, "exclude_slash_tmp": true, "exclude_tmpdir_env_var": true,
		},
	}
}
