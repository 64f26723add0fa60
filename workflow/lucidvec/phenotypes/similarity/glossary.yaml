# General medical English: plain words for Greek and Latin ones. Model-written, and drawn from no ontology's file.
# Each line is `plain words: the forms that mean them`.

# Parts of compounds. A word is glossed only if such parts, with linking vowels and an ending, make up all of it.
roots:
  abdomen: abdomin celi lapar
  absent: agenes aplas atres
  after: post
  against: anti
  appetite: orex
  around: peri circum
  artery: arteri
  before: pre ante
  between: inter
  bile: chol bili
  bladder: cyst vesic
  bleeding: rrhag
  blood: hem hemat em sanguin
  body: somat som corpor
  bone: oste osse oss ost
  brain: encephal cerebr
  breast: mast mamm
  breathing: pne
  cartilage: chondr
  cell: cyt
  chest: thorac pector
  clot: thromb
  color: chrom
  cornea: kerat
  decreased: hypo oligo olig pen
  digit: dactyl
  dilatation: ectas
  disease: path
  abnormal: dys mal
  dry: xer
  ear: ot aur auricul
  extra: poly
  eye: ophthalm ocul
  eyelid: blephar palpebr
  face: faci prosop
  fast: tachy
  fat: lip adip steat
  fever: pyrex therm
  flat: platy
  flow: rrhe
  foot: pod ped
  formation: plas genes poies
  fused: syn sym ankyl
  gallbladder: cholecyst
  gland: aden
  growth: troph
  gum: gingiv
  hair: trich
  half: hemi
  hand: cheir chir
  hardening: scler
  head: cephal
  hearing: acus
  heart: cardi card
  increased: hyper
  inflammation: itis
  intestine: enter
  iris: irid
  jaw: gnath
  joint: arthr articul
  kidney: nephr ren
  large: macr mega megal
  lens: phak
  limb: mel
  lip: cheil labi
  liver: hepat
  long: dolich
  lung: pneumon pneum pulmon
  menstruation: men
  mouth: stomat stom
  movement: kines kinet
  muscle: my myos muscul
  nail: onych ungu
  narrow: sten
  neck: cervic
  nerve: neur
  night: nyct noct
  nipple: thel
  nose: rhin nas
  ovary: oophor
  pain: alg odyn
  paralysis: pleg
  pupil: cor
  red: erythr
  rib: cost
  sensation: esthes
  short: brachy
  skin: derm dermat cutane
  skull: crani
  sleep: somn
  slow: brady
  small: micr
  smell: osm
  softening: malac
  speech: phas lal
  spleen: splen
  stomach: gastr
  stone: lith
  sugar: glyc
  swallowing: phag
  sweating: hidr
  tear: lacrim dacry
  tendon: tendin ten
  testis: orch orchid
  thick: pachy
  thin: lept
  thirst: dips
  tone: ton
  tongue: gloss lingu
  tooth: odont dont dent
  tumor: oma
  under: sub infra
  urine: ur
  uterus: hyster uter
  vein: phleb ven
  vertebra: spondyl
  vessel: angi vascul
  vision: op ops
  voice: phon
  water: hydr
  weakness: pares asthen
  white: leuk leuc
  within: intra endo
  breakdown: lys
  drooping: ptos
  fear: phob
  "false": pseud
  bent: campt
  calcium: calc
  sodium: natr
  potassium: kal
  acid: acid
  protein: protein

# Whole words.
words:
  abnormal: abnormality anomaly anomalous malformation malformed deformity deformed defect dysplasia dysplastic
  absent: absence aplasia aplastic agenesis missing lack lacking
  increased: increase elevated elevation high raised excess excessive
  decreased: decrease reduced reduction low diminished lowered deficiency deficient
  small: hypoplasia hypoplastic underdeveloped underdevelopment undeveloped
  large: enlarged enlargement big hyperplasia hyperplastic hypertrophy hypertrophic overgrowth
  short: shortened shortening
  long: elongated elongation lengthened
  wide: broad widened widening broadened broadening
  narrow: narrowed narrowing stenosis stenotic
  thick: thickened thickening
  thin: thinning slender
  fused: fusion synostosis
  duplicated: duplication double
  extra: supernumerary accessory
  wasting: atrophy atrophic
  dilatation: dilation dilated
  bleeding: hemorrhage
  swelling: edema swollen
  paralysis: palsy
  tumor: neoplasm neoplasia cancer
  disease: disorder
  bowed: bowing curved curvature
  flat: flattened flattening
  recurrent: frequent repeated
  blood: serum plasma circulating
  kidney: renal
  liver: hepatic
  heart: cardiac
  lung: pulmonary
  eye: ocular ophthalmic
  nose: nasal
  mouth: oral
  tooth: teeth dental dentition
  foot: feet pes pedal
  skin: cutaneous dermal
  brain: cerebral
  skull: cranial cranium calvaria calvarial
  face: facial facies
  chest: thorax thoracic
  bone: osseous bony skeletal
  muscle: muscular musculature
  joint: articular
  urine: urinary
  stomach: gastric
  intestine: intestinal bowel
  spleen: splenic
  vertebra: vertebral vertebrae
  spine: spinal
  phalanx: phalange phalangeal
  epiphysis: epiphyse epiphyseal
  metaphysis: metaphyse metaphyseal
  limb: extremity
  lower jaw: mandible mandibular
  upper jaw: maxilla maxillary
  large toe: hallux halluce
  eyelid: palpebral
  ear: auricle auricular pinna pinnae
  hearing: auditory
  vision: visual sight
  distal: terminal

# Words that exclude each other: a phrase with one of a line's choices conflicts with a phrase that has only others.
opposites:
  - [increased large long wide thick fast extra, decreased small short narrow thin slow absent]
  - ["1", "2", "3", "4", "5", "6", "7", "8", "9"]
  - [proximal, middle, distal]
  - [upper superior, lower inferior]
  - [anterior, posterior]
  - [left, right]
  - [unilateral, bilateral]
  - [hand finger thumb arm metacarpal carpal, foot toe leg metatarsal tarsal]
  - [blood, urine, csf]
  - [valgus, varus]
  - [dominant, recessive]
  - [acute, chronic]
  - [male, female]
  - [partial, complete]

# Each line is one number.
numbers:
  - 1st first i
  - 2nd second ii
  - 3rd third iii
  - 4th fourth iv
  - 5th fifth v
  - 6th sixth vi
  - 7th seventh vii
  - 8th eighth viii
  - 9th ninth ix
