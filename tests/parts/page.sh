# shellcheck shell=bash
# Checks the page's types, lints and layout, then drives it in headless Chromium.
tools=tests/page/node_modules

build() {
    build_binary
}

install() {
    command -v chromium-browser >/dev/null || command -v google-chrome >/dev/null || need_command chromium chromium
    need_command npm nodejs npm
    if ! cmp -s tests/page/package-lock.json "$tools/installed.json"; then
        echo "tests/run: installing the page's tools into $tools"
        (cd tests/page && npm ci --silent --ignore-scripts --no-audit --no-fund)
        cp tests/page/package-lock.json "$tools/installed.json"
    fi
}

check() {
    "$tools/.bin/tsc" --project tests/page
    "$tools/.bin/eslint" --max-warnings 0 --config tests/page/eslint.config.js src/web/page tests/page
    "$tools/.bin/prettier" --check --log-level warn --print-width 110 {src/web,tests}/page/*.js src/web/page/*.css
    node --test-reporter=spec tests/page/all.js
}
