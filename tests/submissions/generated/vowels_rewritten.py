import re

text = input("Text: ")
print(len(re.findall("[AEIOUaeiou]", text)), "vowels in", text.count(" ") + 1, "words")
