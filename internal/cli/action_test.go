package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/robots/robots/internal/testutil/program"
)

// TestTheGitHubAction runs the action's last step as a runner would, with its inputs in the environment.
func TestTheGitHubAction(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the test links to the command")
	}
	bash := program.Need(t, "bash", false)
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	text, err := os.ReadFile("../../action.yml")
	must(t, err)
	must(t, yaml.Unmarshal(text, &action))
	step := action.Runs.Steps[len(action.Runs.Steps)-1]

	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "robots-bin"), 0o755))
	must(t, os.Symlink(program.Need(t, "robots", true), filepath.Join(dir, "robots-bin", "robots")))
	for name, text := range map[string]string{
		"robots.txt":   "User-agent: *\nDisallow: /cart\n",
		"-$(exit) a":   "User-agent: *\nDisalow: /cart\nDisallow: /\n",
		"cart.yaml":    "expect:\n  - agents: [Googlebot]\n    blocked: [/cart]\n",
		"sale.yaml":    "expect:\n  - agents: [Googlebot]\n    blocked: [/sale]\n",
		"my pages.txt": "/cart/a\n/cart/b\n/cart/c\n",
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	for _, c := range []struct {
		with   map[string]string
		status int
		want   string
	}{
		{nil, 0, ""},
		{map[string]string{"intent": "cart.yaml"}, 0, "1 proved"},
		{map[string]string{"intent": "sale.yaml"}, 1, "FAIL"},
		{map[string]string{"urls": "my pages.txt"}, 1, "::error file=robots.txt,line=2"},
		{map[string]string{"file": "-$(exit) a", "intent": "cart.yaml"}, 1, "1 proved"},
		{map[string]string{"file": "-$(exit) a", "fail-on": "never"}, 0, "::error file=-$(exit) a"},
		{map[string]string{"file": "missing.txt"}, 2, "missing.txt"},
	} {
		cmd := exec.Command(bash, "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "RUNNER_TEMP="+dir)
		for variable, expression := range step.Env {
			input := strings.TrimSuffix(strings.TrimPrefix(expression, "${{ inputs."), " }}")
			value, given := c.with[input]
			if !given {
				value = action.Inputs[input].Default
			}
			cmd.Env = append(cmd.Env, variable+"="+value)
		}
		output, _ := cmd.CombinedOutput()
		if status := cmd.ProcessState.ExitCode(); status != c.status || !strings.Contains(string(output), c.want) {
			t.Errorf("with %v: status %d after %s", c.with, status, output)
		}
	}
}
