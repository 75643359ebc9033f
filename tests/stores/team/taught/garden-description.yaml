# Model-written, by 'frontdesk teach'. You may edit it; comments are not kept.
# A fact's questions count only while its quote stands in the documents.
# 'asked' holds a hash of each text that the model has seen. Empty it to ask again.
version: 1
queries:
- the snails have eaten my dahlias
- when do I prune the wisteria
- moss is spreading under the oak
- how deep do tulip bulbs go
- my secateurs are blunt
asked:
- 9f45b1c8bfba
