<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE words SYSTEM "words.dtd">
<words>
<word id="word_1">Der</word>
<word id="word_2">Bäcker</word>
<word id="word_3">wohnt</word>
<word id="word_4">in</word>
<word id="word_5">dem</word>
<word id="word_5a">Turm</word>
<word id="word_6">.</word>
<word id="word_7">Er</word>
<word id="word_8">mag</word>
<word id="word_9">ihn</word>
<word id="word_10">.</word>
</words>
