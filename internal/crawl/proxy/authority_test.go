package proxy

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/robots/robots/internal/read/weburl"
)

func TestProxiesThatStartTogetherShareOneAuthority(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "ca")
	authorities := make([]*Authority, 8)
	var proxies sync.WaitGroup
	for i := range authorities {
		proxies.Go(func() {
			var err error
			if authorities[i], err = OpenAuthority(dir); err != nil {
				t.Error(err)
			}
		})
	}
	if proxies.Wait(); t.Failed() {
		return
	}
	// As after a crash between the two files.
	os.Remove(authorities[0].File)
	later, err := OpenAuthority(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, a := range authorities {
		if !a.own.Leaf.Equal(later.own.Leaf) {
			t.Error("two authorities were made")
		}
	}
	public, _ := os.ReadFile(later.File)
	files, _ := os.ReadDir(dir)
	if strings.Contains(string(public), "PRIVATE") || len(files) != 2 {
		t.Errorf("%v, and in ca.pem:\n%s", files, public)
	}
	if key, _ := os.Stat(filepath.Join(dir, "ca-key.pem")); key.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Error("the key's mode is", key.Mode())
	}
}

func TestAnUnusableAuthorityIsRefusedAndKept(t *testing.T) {
	spoilers := map[string]func(key string){
		"ca-key.pem": func(key string) { os.Remove(key) },
		"PEM":        func(key string) { os.WriteFile(key, []byte("oops"), 0o600) },
	}
	if runtime.GOOS != "windows" {
		spoilers["chmod 600"] = func(key string) { os.Chmod(key, 0o644) }
	}
	for want, spoil := range spoilers {
		dir := t.TempDir()
		a, err := OpenAuthority(dir)
		if err != nil {
			t.Fatal(err)
		}
		before, _ := os.ReadFile(a.File)
		spoil(filepath.Join(dir, "ca-key.pem"))
		_, err = OpenAuthority(dir)
		if after, _ := os.ReadFile(a.File); err == nil || !strings.Contains(err.Error(), want) || string(after) != string(before) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	// The fake clock starts in 2000.
	if _, err := OpenAuthority(filepath.Dir(authority(t).File)); err == nil || !strings.Contains(err.Error(), "expired on 2005") {
		t.Error(err)
	}
}

// storedAuthority lays out a folder as the first release did. The sample is that release's certificate, and must
// never be regenerated. No key is kept with it, so it is signed again by a new one, with all its other fields.
func storedAuthority(t *testing.T) (dir string, certificate []byte) {
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile("testdata/authority/ca.pem")
	must(err)
	block, _ := pem.Decode(text)
	sample, err := x509.ParseCertificate(block.Bytes)
	must(err)
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(err)
	sample.PublicKey, sample.ExtraExtensions = key.Public(), sample.Extensions
	block.Bytes, err = x509.CreateCertificate(rand.Reader, sample, sample, key.Public(), key)
	must(err)
	secret, err := x509.MarshalPKCS8PrivateKey(key)
	must(err)
	dir, certificate = t.TempDir(), pem.EncodeToMemory(block)
	both := append(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret}), certificate...)
	must(os.WriteFile(filepath.Join(dir, "ca.pem"), certificate, 0o644))
	must(os.WriteFile(filepath.Join(dir, "ca-key.pem"), both, 0o600))
	return dir, certificate
}

func TestAStoredAuthorityStillSigns(t *testing.T) {
	dir, certificate := storedAuthority(t)
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(certificate)
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2028, 1, 1, 0, 0, 0, 0, time.UTC))) // within the sample's life
		a, err := OpenAuthority(dir)
		if err != nil {
			t.Fatal(err)
		}
		issued, err := a.certificateFor(weburl.Origin{Scheme: "https", Host: "shop.example"})
		if err != nil {
			t.Fatal(err)
		}
		leaf, _ := x509.ParseCertificate(issued.Certificate[0])
		if _, err := leaf.Verify(x509.VerifyOptions{Roots: trusted, DNSName: "shop.example"}); err != nil {
			t.Error(err)
		}
	})
}
