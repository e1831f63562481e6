# Copy this to .pawl/projects/ in any repository, then run `pawl project run --project greeter`.
brief: A command, greet.sh, that greets people by name.
outcome: Anyone can run ./greet.sh and find out how it works.
scope:
  in: [the command, its manual]
  out: [translations]
requirements:
  - id: R1
    text: It greets whoever is named.
    items: [command]
    check: test "$(./greet.sh world)" = "Hello, world!"
  - id: R2
    kind: operational
    text: Its manual shows how to call it.
    items: [manual]
    check: grep -q "./greet.sh NAME" GREET.md
    evidence: [GREET.md]
backlog:
  - id: command
    title: Write greet.sh
    files: greet.sh
    checks: test -x greet.sh
  - id: manual
    title: Write GREET.md
    needs: command
    files: GREET.md
    checks: test -s GREET.md
