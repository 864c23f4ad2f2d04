package crawlers

import (
	"strings"
	"testing"
)

func TestMistaken(t *testing.T) {
	for name, meant := range map[string]string{
		"Googelbot": "Googlebot", "Googlebot Tablet": "Googlebot", "Google": "Googlebot", "Bing": "bingbot",
		"ChatGPT": "GPTBot", "OpenAI": "GPTBot", "Gemini": "Google-Extended", "Claude": "ClaudeBot",
		"Googlebot": "", "Googlebot Smartphone": "", "ShopBot": "", "search": "", "*": "", "Pingbot": "",
	} {
		if _, got, _ := strings.Cut(Mistaken(name), " may mean "); !strings.HasPrefix(got, meant) || meant == "" && got != "" {
			t.Errorf("%s: got %q, want %s", name, got, meant)
		}
	}
}

func TestNamesInSearchConsole(t *testing.T) {
	for name, want := range map[string]string{"Googlebot smartphone": "Googlebot", "Googlebot Desktop": "Googlebot", "Googlebot Image": "Googlebot-Image"} {
		if got := Named(name).Label; got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}

func TestANearMissIsRefusedUnlessItHasAVersion(t *testing.T) {
	for _, name := range []string{"CCBto", "Google", "Bing", "ChatGPT", "Claude", "GPT Bot", "ai-trainig", "ai-scout"} {
		err := Selection{Names: []string{"search", name}}.CheckStrictly()
		if err == nil || !strings.Contains(err.Error(), name+"/1") {
			t.Errorf("%s: got %v, want an error that names the way out", name, err)
		}
		if err := (Selection{Names: []string{name + "/1"}}).CheckStrictly(); err != nil {
			t.Errorf("%s/1: %v", name, err)
		}
		if m := Named(name + "/1"); m.Label != name || m.Entry != nil {
			t.Errorf("%s/1 is taken for %s", name, m.Label)
		}
	}
	known := append(Labels(Class(All)), ClassNames()...)
	if err := (Selection{Names: append(known, "*", "ShopBot", "Pingbot")}).CheckStrictly(); err != nil {
		t.Error(err)
	}
}

func TestMistypedClass(t *testing.T) {
	for name, want := range map[string]string{
		"ai-trainig": "ai-training?", "AI_Training": "ai-training?", "serach": "search?", "aisearch": "ai-search?", "ad": "ads?",
		"ai": "want one of", "ai-bots": "want one of",
		"ai-training": "", " Search ": "", "all": "", "*": "", "AI2Bot": "", "ShopBot": "", "Neo": "",
	} {
		if err := MistypedClass(name); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", name, err, want)
		}
	}
}
