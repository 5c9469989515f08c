name: check
on:
  push:
jobs:
  check:
    # A machine with hqlc on its PATH. It needs no Java and no cluster.
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v4
      - run: hqlc lint .
      - run: hqlc test --junit build/tests.xml
      - name: Run one day
        run: |
          export PATH="$(dirname "$(readlink -f "$(command -v hqlc)")")/../libexec/hqlc:$PATH"
          bin/setup.sh
          bin/generate_data.py 2024-05-01
          bin/daily.sh 2024-05-01
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: tests
          path: build/tests.xml
