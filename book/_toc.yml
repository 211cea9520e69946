format: jb-book
root: index
parts:
  - caption: Start here
    chapters:
      - file: how-to-read
      - file: scoreboard
      - glob: chapters/00_*
  - caption: I. ID3 from scratch
    numbered: 1
    chapters:
      - glob: chapters/0[1-5]_*
  - caption: II. A growing network (1992)
    numbered: 1
    chapters:
      - glob: chapters/0[6-9]_*
  - caption: III. Without the data (2024)
    numbered: 1
    chapters:
      - glob: chapters/1[0-4]_*
  - caption: IV. A tree that agrees
    numbered: 1
    chapters:
      - glob: chapters/1[5-8]_*
  - caption: V. Your own model
    numbered: 1
    chapters:
      - glob: chapters/19_*
      - glob: chapters/20_*
      - glob: chapters/21_*
      - glob: chapters/22_*
  - caption: VI. The wider field
    numbered: 1
    chapters:
      - glob: chapters/2[3-7]_*
  - caption: VII. An audit
    numbered: 1
    chapters:
      - glob: chapters/28_*
  - caption: For teachers
    chapters:
      - file: teaching
      - file: projects
      - file: exam
  - caption: Back matter
    chapters:
      - file: readings
      - file: glossary
      - file: bibliography
  - caption: Manual
    chapters:
      - file: docs/own-model
      - file: docs/files
      - file: docs/privacy
      - file: docs/reference
      - file: docs/building
      - file: docs/architecture
      - file: docs/sweep
      - file: docs/benchmarks
      - file: docs/publishing
      - file: docs/adding-a-paper
