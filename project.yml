title: "spacy_refchoice"
description: >
  Rebuilds every shipped model and table from public sources, and measures them.
  docs/training.md says what each workflow needs and how long it takes.

vars:
  # Point this at a local copy of the sources to skip the downloads.
  sources: "assets/sources"
  # The name or directory of en_core_web_sm: a second parser for training, and the speed baseline.
  parser: "en_core_web_sm"
  # Multiplies the time of each training stage. Below 1, it also keeps that fraction of the texts.
  scale: 1.0
  # The base models, as names on the Hugging Face hub or as directories.
  teacher_base: "FacebookAI/roberta-large"
  student_base: "sentence-transformers/all-MiniLM-L6-v2"
  # The corpus of the two studies.
  study_corpus: "corpus/train.spacy"
  experimental_train: "corpus/train.spacy"
  experimental_dev: "corpus/dev.spacy"
  experimental_steps: 4000
  models: "spacy_refchoice/models"
  tables: "spacy_refchoice/linguistics/tables"

directories: ["assets", "configs", "corpus", "training", "metrics", "packages", "reports"]

# The `unpack` step checks the contents of these against configs/sources.cfg.
assets:
  - {dest: "assets/downloads/gum.zip", extra: true, url: "https://github.com/amir-zeldes/gum/archive/72ce5ac.zip"}
  - {dest: "assets/downloads/litbank.zip", extra: true, url: "https://github.com/dbamman/litbank/archive/3e50db0.zip"}
  - {dest: "assets/downloads/litbank_split.zip", extra: true, url: "https://github.com/dbamman/lrec2020-coref/archive/master.zip"}
  - {dest: "assets/downloads/gap.zip", extra: true, url: "https://github.com/google-research-datasets/gap-coreference/archive/83135f2.zip"}
  - {dest: "assets/downloads/winobias.zip", extra: true, url: "https://github.com/uclanlp/corefBias/archive/0bce984.zip"}
  - {dest: "assets/downloads/verbnet.zip", extra: true, url: "https://github.com/cu-clear/verbnet/archive/ae8e9cf.zip"}
  - {dest: "assets/downloads/wordnet.tar.gz", extra: true, url: "https://wordnetcode.princeton.edu/3.0/WordNet-3.0.tar.gz"}
  - {dest: "assets/downloads/names.zip", extra: true, url: "https://www.ssa.gov/oact/babynames/names.zip"}
  - {dest: "assets/downloads/tne.zip", extra: true, url: "https://github.com/yanaiela/TNE/archive/cf4a605.zip"}
  - {dest: "assets/downloads/winogrande.zip", extra: true, url: "https://storage.googleapis.com/ai2-mosaic/public/winogrande/winogrande_1.1.zip"}
  - {dest: "assets/downloads/onestopenglish.zip", extra: true, url: "https://github.com/nishkalavallabhi/OneStopEnglishCorpus/archive/HEAD.zip"}
  - {dest: "assets/downloads/sotu.zip", extra: true, url: "https://github.com/stdlib-js/datasets-sotu/archive/HEAD.zip"}
  - {dest: "assets/downloads/hansard.zip", extra: true, url: "https://github.com/Litharge/hansard-entity-linking/archive/HEAD.zip"}

workflows:
  all: [unpack, lexicon, convert, teacher, label, student, statistics, classifiers, clarity, evaluate, package]
  sample: [sample-convert, sample-train, sample-evaluate]
  studies: [study-choice, study-notional]
  benchmarks: [evaluate, methods, editing, baselines, speed, check]
  experimental: [head-clusters, train-experimental]

commands:
  - name: unpack
    help: "Unpack the downloads and verify their checksums"
    script: ["python -m scripts.training unpack configs/sources.cfg assets/downloads ${vars.sources}"]

  - name: lexicon
    help: "Build the tables from VerbNet, WordNet and first-name counts"
    script: ["python -m scripts.training lexicon ${vars.sources} ${vars.tables}"]

  - name: convert
    help: "Convert the corpora and tokenize the raw text"
    script: ["python -m scripts.training convert ${vars.sources} assets/templates corpus --scale ${vars.scale}"]
    deps: [configs/sources.cfg, assets/templates]
    outputs: [corpus/train.spacy, corpus/dev.spacy, corpus/test.spacy, corpus/annotated, corpus/raw]

  - name: teacher
    help: "Train the large encoder"
    script: ["python -m scripts.training teacher configs/teacher.cfg corpus ${vars.models} training/teacher.pt --scale ${vars.scale} --base-model ${vars.teacher_base}"]
    deps: [configs/teacher.cfg, corpus/annotated]
    outputs: ["${vars.models}/large_encoder"]

  - name: label
    help: "Have the large encoder label the raw text"
    script: ["python -m scripts.training label configs/teacher.cfg corpus ${vars.models} --scale ${vars.scale} --base-model ${vars.teacher_base}"]

  - name: student
    help: "Distill the default encoder, and export it as int8 ONNX"
    script: ["python -m scripts.training student configs/student.cfg corpus ${vars.models} training/student.pt --scale ${vars.scale} --base-model ${vars.student_base}"]
    deps: [configs/student.cfg, corpus/annotated, corpus/labelled]
    outputs: ["${vars.models}/encoder"]

  - name: statistics
    help: "Build the tables of noun plurality, name variants and word pairs"
    script: ["python -m scripts.training statistics corpus ${vars.tables}"]
    deps: [corpus/train.spacy, corpus/labelled, scripts/training/statistics.py, scripts/training/plurality.py]
    outputs: ["${vars.tables}/noun_plurality.json.gz", "${vars.tables}/name_variants.json.gz", "${vars.tables}/word_pairs.json.gz"]

  - name: classifiers
    help: "Fit the classifiers of form, agreement and mention pairs"
    script:
      - "python -m scripts.training agreement corpus ${vars.models}"
      - "python -m scripts.training form corpus ${vars.models} --parser ${vars.parser}"
      - "python -m scripts.training links ${vars.sources} corpus ${vars.models}"
      - "python -m scripts.training pairs corpus ${vars.models}"

  - name: clarity
    help: "Fit the scorer of check on the ratings and on writers' edits"
    script: ["python -m scripts.training clarity assets/ratings.tsv ${vars.sources} ${vars.models}"]

  - name: check
    help: "Score check against the ratings and writers' edits, out of fold"
    script: ["python -m scripts.benchmarks check assets/ratings.tsv ${vars.sources} metrics"]

  - name: evaluate
    help: "Score the encoder on GUM test, GAP and WinoBias"
    script:
      - "python -m scripts.benchmarks accuracy corpus metrics"
      - "python -m scripts.benchmarks chains corpus metrics"
      - "python -m scripts.benchmarks links ${vars.sources} corpus metrics"
      - "python -m scripts.benchmarks bias ${vars.sources} metrics"

  - name: methods
    help: "Score both classifiers beside the papers' methods"
    script:
      - "python -m scripts.benchmarks methods corpus metrics"
      - "python -m scripts.benchmarks studies corpus metrics"
      - "python -m scripts.benchmarks form corpus metrics"

  - name: editing
    help: "Score rewrite and chunk"
    script:
      - "python -m scripts.benchmarks rewriting corpus metrics"
      - "python -m scripts.benchmarks retrieval corpus ${vars.sources} metrics"

  - name: baselines
    help: "Score the classic methods"
    script: ["python -m scripts.benchmarks baselines corpus metrics"]

  - name: speed
    help: "Time every interface beside en_core_web_sm"
    script:
      - "python -m scripts.benchmarks speed corpus metrics --baseline ${vars.parser}"
      - "python -m scripts.benchmarks parallel corpus metrics"
      - "python -m scripts.benchmarks length corpus metrics"

  - name: tune
    help: "Score several values of each tuned constant on GUM dev"
    script: ["python -m scripts.benchmarks tune corpus metrics/tuning --sources ${vars.sources}"]

  - name: package
    help: "Build the wheel"
    script: ["python -m build --wheel --outdir packages"]

  - name: study-choice
    help: "Run the study of referential choice"
    script: ["python -m spacy_refchoice study choice ${vars.study_corpus} --output reports/choice"]

  - name: study-notional
    help: "Run the study of notional agreement"
    script: ["python -m spacy_refchoice study notional ${vars.study_corpus} --output reports/notional"]

  - name: sample-convert
    help: "Convert the sample to a DocBin"
    script: ["python -m spacy_refchoice annotate assets/sample.jsonl --output corpus/sample.spacy"]
    deps: [assets/sample.jsonl]
    outputs: [corpus/sample.spacy]

  - name: sample-train
    help: "Fit both classifiers on the sample with spacy train"
    script: ["python -m spacy train configs/ref_choice.cfg --paths.train corpus/sample.spacy --paths.dev corpus/sample.spacy --output training/sample"]
    deps: [configs/ref_choice.cfg, corpus/sample.spacy]
    outputs: [training/sample/model-best]

  - name: sample-evaluate
    help: "Score that pipeline on its own training data, to show that it runs"
    script: ["python -m spacy evaluate training/sample/model-best corpus/sample.spacy --output metrics/sample.json"]
    deps: [training/sample/model-best]
    outputs: [metrics/sample.json]

  - name: head-clusters
    help: "Convert the corpus for spacy-experimental"
    script:
      - "python -m scripts.training head-clusters ${vars.experimental_train} corpus/heads-train.spacy"
      - "python -m scripts.training head-clusters ${vars.experimental_dev} corpus/heads-dev.spacy"

  - name: train-experimental
    help: "Train spacy-experimental's coreference component"
    script: ["python -m spacy train configs/experimental_coref.cfg --paths.train corpus/heads-train.spacy --paths.dev corpus/heads-dev.spacy --training.max_steps ${vars.experimental_steps} --output training/experimental"]
