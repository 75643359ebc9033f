# Model-written, by 'frontdesk teach'. You may edit it; comments are not kept.
# A fact's questions count only while its quote stands in the documents.
# 'asked' holds a hash of each text that the model has seen. Empty it to ask again.
version: 1
facts:
- quote: is turned every second Friday
  questions:
  - who stirs the rotting peelings
  - where do the rotting peelings get stirred
asked:
- 9fea6fe9af1e
