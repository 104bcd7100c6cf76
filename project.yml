title: "spacy_srl"
description: >-
  Train, evaluate and package a semantic role labeler. docs/training.md explains every command.

# Commands have no quotes, which would reach the program on Windows. So no path may hold a space.
vars:
  # The English Web Treebank's archives, or a folder with train, dev and test in any corpus format.
  source: "assets"
  # The folder of trees, for a source of pointers or skeletons.
  treebank: ""
  config: "configs/default.cfg"
  # An exported parser. Empty means the bundled one.
  parser: ""
  # Whether `fit` tunes the parser's network first, which needs the benepar extra.
  tune: false
  name: "srl"
  version: "0.1.0"
  # For `papers`: a second test corpus.
  out_of_domain: ""
  # The folder of NLTK's data, for `papers` and `evaluation-sets`.
  nltk_data: ""
  # For the parser: the small encoder, the large one, and one more corpus to keep out of training.
  encoder: "sentence-transformers/all-MiniLM-L6-v2"
  teacher: "FacebookAI/roberta-large"
  held_out: "corpus/test.spacy"
  # The bundled parser and its teacher learn nothing of these.
  evaluation_sets: >-
    --held-out corpus/dev.spacy --held-out corpus/test.spacy
    --held-out corpus/evaluation/masc.spacy --held-out corpus/evaluation/news.spacy
    --held-out corpus/evaluation/other_sentences.txt
    --held-out benchmarks/cases/sentences.txt --held-out benchmarks/cases/text.txt
  jobs: 1

directories: ["assets", "corpus", "metrics", "packages", "training"]

# weasel would rewrite a github.com address to a host that has no archives.
assets:
  - dest: "assets/propbank-release.tar.gz"
    url: "https://codeload.github.com/propbank/propbank-release/tar.gz/4abade0b53ce4a181e1d98b3518101c1a44d395a"
    description: "Trees, rolesets and arguments of the English Web Treebank (CC BY-SA 4.0)"
  - dest: "assets/UD_English-EWT.tar.gz"
    url: "https://codeload.github.com/UniversalDependencies/UD_English-EWT/tar.gz/15d613d8447b3478787d4c278730a1e48a945efb"
    description: "Its words (CC BY-SA 4.0)"
  - dest: "assets/propbank-frames.tar.gz"
    url: "https://codeload.github.com/propbank/propbank-frames/tar.gz/c66e0ccf28b53f00051b187db83e937b5bee2e32"
    description: "PropBank's frame files, for training a parser (CC BY-SA 4.0)"
  - dest: "assets/PropBankNew.tar.gz"
    url: "https://codeload.github.com/oanc/PropBankNew/tar.gz/68b906170f3522f59bf4735fbc3384b2b09bb317"
    description: "MASC's trees, to evaluate on"
    extra: true
  - dest: "assets/CaRB.tar.gz"
    url: "https://codeload.github.com/dair-iitd/CaRB/tar.gz/024e0e91951eea1e6d7825a13ec303cae909e67b"
    description: "The Open IE benchmark, to evaluate on (MIT)"
    extra: true
  - dest: "assets/OneStopEnglishCorpus.tar.gz"
    url: "https://codeload.github.com/nishkalavallabhi/OneStopEnglishCorpus/tar.gz/37f8db3945cd2f3cc0caafe45674147b224349be"
    description: "News, for the frames in assets/model_labelled (CC BY-SA 4.0)"
    extra: true
  - dest: "assets/QANom.tar.gz"
    url: "https://codeload.github.com/kleinay/QANom/tar.gz/2bce70e8a39b40157ba97f38e1a8ae7619b30162"
    description: "Sentences of Wikinews and Wikipedia, likewise (MIT; their text CC BY and CC BY-SA)"
    extra: true
  - dest: "assets/site-policy.tar.gz"
    url: "https://codeload.github.com/github/site-policy/tar.gz/12992597c5d9d8cfc006693c54b9609d9993bc99"
    description: "Legal text, likewise (CC0)"
    extra: true

workflows:
  train: [convert, fit]
  all: [convert, fit, evaluate, visualize, package]
  # A small parser, from the corpus alone.
  parser: [convert, prepare-frames, train-parser]
  # The large parser that taught the bundled one.
  teacher: [convert, evaluation-sets, prepare-frames, train-teacher, export-teacher]
  # Every step that made the bundled model.
  bundled:
    - convert
    - evaluation-sets
    - prepare-frames
    - train-teacher
    - gather-text
    - sample-text
    - shard-text
    - teach
    - distil
    - export-student
    - refine
    - bundle
    - train-splitter

commands:
  - name: convert
    help: "Write the corpus as DocBins with gold tokens, tags, trees, rolesets and arguments"
    script:
      - "python -m spacy_srl convert-splits ${vars.source} corpus --treebank=${vars.treebank}"
    deps: ["${vars.source}"]
    outputs: ["corpus/train.spacy", "corpus/dev.spacy", "corpus/test.spacy"]

  - name: fit
    help: "Parse the training set and fit the SVMs"
    script:
      - "python -m spacy train ${vars.config} --output training --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --paths.parser=${vars.parser} --initialize.components.srl_svm.tune=${vars.tune}"
    deps: ["${vars.config}", "corpus/train.spacy", "corpus/dev.spacy"]
    outputs: ["training/model-best"]
    # A parser can change under the same name.
    no_skip: true

  - name: evaluate
    help: "Score the pipeline on the test set, with the predicates given and end to end"
    script:
      - "python -m spacy_srl evaluate corpus/test.spacy --model training/model-best --output metrics/given.json"
      - "python -m spacy_srl evaluate corpus/test.spacy --model training/model-best --end-to-end --output metrics/end_to_end.json"
    deps: ["training/model-best", "corpus/test.spacy"]
    outputs: ["metrics/given.json", "metrics/end_to_end.json"]

  - name: visualize
    help: "Draw the pipeline's frames for a few sentences"
    script:
      - "python -m spacy_srl render assets/sample/story.txt --model training/model-best --output metrics/view.html"
    deps: ["training/model-best", "assets/sample/story.txt"]
    outputs: ["metrics/view.html"]

  - name: package
    help: "Build an installable package of the pipeline"
    script:
      - "python -m spacy package training/model-best packages --name=${vars.name} --version=${vars.version} --force"
    deps: ["training/model-best"]
    outputs_no_cache: ["packages/en_${vars.name}-${vars.version}"]

  - name: papers
    help: "Rerun both papers and write their tables to docs/papers.md"
    script:
      - "python -m spacy_srl convert-splits ${vars.source} corpus --treebank=${vars.treebank}"
      - "python -m spacy_srl.papers corpus docs/papers.md --parser=${vars.parser} --out-of-domain=${vars.out_of_domain} --nltk-data=${vars.nltk_data}"
    deps: ["${vars.source}", "configs/pradhan2004.cfg", "configs/mitsumori2005.cfg"]
    outputs: ["docs/papers.md"]
    no_skip: true

  - name: evaluation-sets
    help: "Build the MASC, news and Wall Street Journal sets, which training then leaves out"
    script:
      - "python -m benchmarks.evaluation_sets assets corpus/evaluation --nltk-data=${vars.nltk_data}"
    deps: ["assets/propbank-release.tar.gz", "assets/PropBankNew.tar.gz", "assets/CaRB.tar.gz"]
    outputs: ["corpus/evaluation"]

  - name: prepare-frames
    help: "Take the lexicon and the labeled examples from the frame files"
    script:
      - "python -m spacy_srl.neural prepare assets/propbank-frames.tar.gz corpus/train.spacy corpus/frames --held-out corpus/dev.spacy --held-out corpus/test.spacy --held-out=${vars.held_out}"
    deps: ["assets/propbank-frames.tar.gz", "corpus/train.spacy", "corpus/dev.spacy", "corpus/test.spacy"]
    outputs: ["corpus/frames"]

  - name: train-parser
    help: "Train a benepar parser on the corpus's trees and roles, and export it"
    script:
      - "python -m spacy_srl.neural train corpus/train.spacy corpus/dev.spacy training/parser --frames corpus/frames --encoder=${vars.encoder}"
      - "python -m spacy_srl.neural export training/parser training/parser-onnx"
    deps: ["corpus/train.spacy", "corpus/dev.spacy", "corpus/frames"]
    outputs: ["training/parser", "training/parser-onnx"]

  - name: train-teacher
    help: "Train the large parser on the corpus and the frames' examples"
    script:
      - "python -m spacy_srl.neural train corpus/train.spacy corpus/dev.spacy training/teacher --frames corpus/frames --encoder=${vars.teacher} --epochs 20 --example-epochs 3 --words 3000 --rate 4e-5 ${vars.evaluation_sets}"
    deps: ["corpus/train.spacy", "corpus/dev.spacy", "corpus/frames", "corpus/evaluation"]
    outputs: ["training/teacher"]

  - name: export-teacher
    help: "Export the large parser, for configs/teacher.cfg"
    script:
      - "python -m spacy_srl.neural export training/teacher training/teacher-onnx"
    deps: ["training/teacher"]
    outputs: ["training/teacher-onnx"]

  - name: gather-text
    help: "Collect openly licensed text from NLTK's data and the frame files"
    script:
      - "python -m spacy_srl.neural gather corpus/frames corpus/passages/open.txt"
    deps: ["corpus/frames"]
    outputs: ["corpus/passages/open.txt"]

  - name: sample-text
    help: "Sample more text from GPT-2, in the style of the corpus and the frames' examples"
    script:
      - "python -m spacy_srl.neural sample corpus/train.spacy corpus/frames corpus/passages"
    deps: ["corpus/train.spacy", "corpus/frames"]
    outputs: ["corpus/passages/sample-099.txt"]

  - name: shard-text
    help: "Tokenize and shuffle the text, without anything from the evaluation sets"
    script:
      - "python -m spacy_srl.neural shard corpus/passages corpus/shards ${vars.evaluation_sets} --held-out=${vars.held_out} --jobs ${vars.jobs}"
    deps: ["corpus/passages", "corpus/dev.spacy", "corpus/test.spacy", "corpus/evaluation"]
    outputs: ["corpus/shards"]

  - name: teach
    help: "Label the text with the teacher"
    script:
      - "python -m spacy_srl.neural teach training/teacher corpus/shards corpus/taught --encoder=${vars.encoder} --jobs ${vars.jobs}"
    deps: ["training/teacher", "corpus/shards"]
    outputs: ["corpus/taught"]

  - name: distil
    help: "Train the small parser on the teacher's labels"
    script:
      - "python -m spacy_srl.neural distil training/teacher corpus/taught corpus/dev.spacy training/student --encoder=${vars.encoder}"
    deps: ["training/teacher", "corpus/taught", "corpus/dev.spacy"]
    outputs: ["training/student"]

  - name: export-student
    help: "Export the small parser"
    script:
      - "python -m spacy_srl.neural export training/student training/student-onnx"
    deps: ["training/student"]
    outputs: ["training/student-onnx"]

  - name: refine
    help: "Train the small parser on the corpus and the model-labelled sentences, with letter case"
    script:
      - "python -m spacy_srl.neural refine training/student-onnx corpus/train.spacy corpus/dev.spacy training/refined --assets assets ${vars.evaluation_sets} --held-out=${vars.held_out}"
      - "python -m spacy_srl.neural export training/refined training/refined-onnx"
    deps: ["training/student-onnx", "corpus/train.spacy", "corpus/evaluation", "spacy_srl/bundled/general_english", "assets/model_labelled"]
    outputs: ["training/refined", "training/refined-onnx"]

  - name: train-splitter
    help: "Train the sentence splitter, and put it in the package"
    script:
      - "python -m spacy_srl.text.training assets/UD_English-EWT.tar.gz"
    deps: ["assets/UD_English-EWT.tar.gz"]
    outputs: ["spacy_srl/bundled/sentences.npz"]

  - name: bundle
    help: "Fit the SVMs on the small parser, and put the model in the package"
    script:
      - "python -m spacy_srl.neural bundle training/refined-onnx corpus/train.spacy corpus/dev.spacy"
    deps: ["training/refined-onnx", "corpus/train.spacy", "corpus/dev.spacy"]
    outputs: ["spacy_srl/bundled/model.json"]
