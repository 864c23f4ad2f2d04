name: robots
description: Lint a robots.txt, and prove that it does what an intent file says.
inputs:
  file:
    description: The robots.txt, as a path in the repository or a site's URL.
    default: robots.txt
  intent:
    description: An intent file to test it against. Without one, it is only linted.
    default: ''
  urls:
    description: The site's pages, such as a sitemap, to count what a rule blocks.
    default: ''
  fail-on:
    description: The mildest finding that fails the step, of error, warning, hint and never.
    default: error
runs:
  using: composite
  steps:
    - name: Name this version of the source
      id: source
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        hash=$(find . -type f -not -path './.git/*' | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "hash=$hash" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/robots-bin
        key: robots-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - name: Build robots
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: go -C "$GITHUB_ACTION_PATH" build -o "$RUNNER_TEMP/robots-bin/" ./cmd/robots
    # Saved at once, since a job that fails saves nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/robots-bin
        key: ${{ steps.cache.outputs.cache-primary-key }}
    # The inputs go by way of the environment, so that the shell never runs them.
    - name: Lint and test
      shell: bash
      env:
        FILE: ${{ inputs.file }}
        INTENT: ${{ inputs.intent }}
        URLS: ${{ inputs.urls }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        robots=$RUNNER_TEMP/robots-bin/robots
        status=0
        "$robots" lint --format github --fail-on "$FAIL_ON" ${URLS:+"--urls=$URLS"} -- "$FILE" || status=$?
        if [[ -n $INTENT ]]; then
          "$robots" test ${URLS:+"--urls=$URLS"} -- "$INTENT" "$FILE" || status=$?
        fi
        exit "$status"
