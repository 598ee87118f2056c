# Dictionaries of 8 x 8 grey patches. k-means and learning start from the same 200,000 patches,
# of which k-means' steps use at most 1,024 a word.
title: Dictionaries from k-means
curves:
  - name: not whitened
    config: ../configs/patches.yaml
    set: {whitening.method: none}

  - name: whitened
    config: ../configs/patches.yaml

  - name: VQ
    config: ../configs/patches.yaml
    vary: {dictionary.size: [64, 256, 1024]}

  - name: gain-shape VQ
    config: ../configs/patches.yaml
    set: {coding.method: gain-shape, dictionary.source: spherical}
    vary: {dictionary.size: [64, 256, 1024]}

  # Without contrast normalisation, the patches' gains differ widely.
  - name: VQ, whitened only
    config: ../configs/patches.yaml
    set: {descriptor.contrast: false}
    vary: {dictionary.size: [64, 256, 1024]}

  - name: gain-shape VQ, whitened only
    config: ../configs/patches.yaml
    set: {coding.method: gain-shape, dictionary.source: spherical, descriptor.contrast: false}
    vary: {dictionary.size: [64, 256, 1024]}

  - name: VQ, raw
    config: ../configs/patches.yaml
    set: {descriptor.contrast: false, whitening.method: none}
    vary: {dictionary.size: [64, 256, 1024]}

  - name: gain-shape VQ, raw
    config: ../configs/patches.yaml
    set:
      {coding.method: gain-shape, dictionary.source: spherical, descriptor.contrast: false,
       whitening.method: none}
    vary: {dictionary.size: [64, 256, 1024]}

  # One coder over three dictionaries.
  - name: random words
    config: ../configs/patches.yaml
    set: {coding.method: l1, coding.lambda: 0.25, dictionary.source: random, dictionary.rounds: 0}
    vary: {dictionary.size: [64, 256, 1024]}

  - name: k-means words
    config: ../configs/patches.yaml
    set: {coding.method: l1, coding.lambda: 0.25, dictionary.source: spherical, dictionary.rounds: 0}
    vary: {dictionary.size: [64, 256, 1024]}

  - name: learned words
    config: ../configs/patches.yaml
    set:
      {coding.method: l1, coding.lambda: 0.25, dictionary.source: random, dictionary.rounds: 20,
       dictionary.share: 1}
    vary: {dictionary.size: [64, 256, 1024]}

figures:
  - {name: mosaics, type: mosaic, curves: [not whitened, whitened]}
  - name: approximation
    type: curves
    y: val_error
    xscale: log
    xrange: [50, 1300]
    curves:
      [VQ, gain-shape VQ, "VQ, whitened only", "gain-shape VQ, whitened only", "VQ, raw",
       "gain-shape VQ, raw"]
  - name: time
    type: curves
    y: dictionary_seconds
    xscale: log
    xrange: [50, 1300]
    yscale: log
    curves: [k-means words, learned words]
  - name: error
    type: curves
    y: val_error
    xscale: log
    xrange: [50, 1300]
    curves: [random words, k-means words, learned words]
  - name: accuracy
    type: curves
    y: val_map
    xscale: log
    xrange: [50, 1300]
    curves: [random words, k-means words, learned words]
